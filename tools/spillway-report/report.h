// What the inputs say about each function. docs/remarks.md defines the remarks behind it.
#ifndef SPILLWAY_REPORT_REPORT_H
#define SPILLWAY_REPORT_REPORT_H

#include "parse.h"

typedef enum {
    WAVES,
    MAX_WAVES,
    VGPRS,
    AGPRS,
    SGPRS,
    VGPR_SPILLS,
    SGPR_SPILLS,
    SCRATCH_BYTES,
    FIGURE_COUNT
} Figure;

typedef struct {
    const char *argument, *json_key, *heading;
} FigureNames;

extern const FigureNames figure_names[FIGURE_COUNT];

enum { UNKNOWN = -1 };

typedef struct {
    int of[FIGURE_COUNT]; // or UNKNOWN
} Figures;

typedef struct {
    unsigned instructions, limit;
    IdList vgprs, sgprs, lines; // one for each piece of the code
    IdList loops;               // first piece, last piece, depth, ...
    IdList steps;               // waves, VGPRs, ...
} Profile;

typedef struct {
    RemarkKind kind;
    const char *pass, *name, *message;
    Place place;
    unsigned repeats; // how often the same was said of the same line
} Explanation;

typedef struct {
    const char *path;     // as it is opened
    const char *name;     // the same, printable
    const char *relative; // to the folder that the user named
    bool in_folder;       // it was found there
} Record;

// A dynamic stack needs scratch beyond the figure. Only built code tells which kind it has.
typedef enum { STACK_UNKNOWN, STACK_FIXED, STACK_DYNAMIC } Stack;

typedef struct {
    const char *symbol, *stable_symbol, *name; // `name` is demangled
    const char *processor;                     // "" without a summary
    Record record;
    Place place;
    bool has_summary, is_kernel;
    const char *origin; // the part of its record's name that tells it from namesakes, or NULL
    Figures figures, stock;
    Stack stack;
    const Profile *before, *after;  // or NULL
    LIST(Explanation) explanations; // in the order for reading
} Subject;

typedef LIST(Subject) Report;

typedef struct {
    const char *name_part; // NULL selects every name
    bool all;              // also the copy that clang makes of each OpenCL kernel
} Selection;

// A function of which nothing is known yet. `symbol` must be printable.
Subject new_subject(Arena *arena, Record record, const char *symbol);

// In all of these, a failure has been reported on return.
bool read_record(Arena *arena, Record record, FileContents *contents, Report *report);
bool read_built(Arena *arena, Record file, const char *data, size_t size, Report *report);
bool read_saved_report(Arena *arena, Record record, const FileContents *contents, Report *report);

// Orders by stable symbol and processor, which two builds share.
int compare_identity(const Subject *a, const Subject *b);
int compare_worst_first(const Subject *a, const Subject *b);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SORT(list, compare)                                                                        \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

#endif
