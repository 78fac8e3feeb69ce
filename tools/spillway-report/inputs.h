// The files that the report is made from.
#ifndef SPILLWAY_REPORT_INPUTS_H
#define SPILLWAY_REPORT_INPUTS_H

#include "report.h"

typedef enum { INPUT_OTHER, INPUT_RECORD, INPUT_SAVED_REPORT, INPUT_BUILT } InputKind;

// Tells by the first bytes, which a zero byte must follow.
InputKind input_kind(const char *data, size_t size);
// The same for a regular file. An empty record is known by its name.
InputKind file_kind(const char *path);

typedef struct {
    LIST(Record) files;
    const char *first_path; // as the user gave it
    bool has_more_paths;
} Inputs;

// In both, a failure has been reported on return.
// A folder stands for the records in it, or if it has none, for what was built in it.
bool find_inputs(Arena *arena, char *const *paths, int count, Inputs *inputs);
// Sorts the functions worst first.
bool collect_report(Arena *arena, const Inputs *inputs, Selection selection, Report *report);

#endif
