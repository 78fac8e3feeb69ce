// The report's three forms: text for a terminal, JSON, and a page.
#ifndef SPILLWAY_REPORT_OUTPUT_H
#define SPILLWAY_REPORT_OUTPUT_H

#include "compare.h"

#include <json.h>

// Unless `wide`, names are shortened to the terminal.
void print_table(Arena *arena, const Report *report, bool wide);
// Unless `unfolded`, a long run of one pass's remarks is cut to its first few.
void print_explanations(Arena *arena, const Report *report, bool unfolded, bool wide);
void print_comparison(Arena *arena, const Comparison *comparison, bool wide);

// The caller owns the results.
json_object *report_to_json(const Report *report);
json_object *comparison_to_json(const Comparison *comparison);

typedef LIST(const char *) Folders;

// Source files are looked for in `source_folders` first. A failure has been reported on return.
bool write_page(Arena *arena, const Report *report, Folders source_folders, const char *path);

#endif
