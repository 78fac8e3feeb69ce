// What the records say about each function. docs/remarks.md defines the remarks behind it.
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
} Record;

typedef struct {
    const char *symbol, *stable_symbol, *name;
    const char *processor; // "" without a summary
    Record record;
    Place place;
    bool has_summary, is_kernel;
    bool has_namesake; // another function has its name and processor
    Figures figures, stock;
    const Profile *before, *after;  // or NULL
    LIST(Explanation) explanations; // in the order for reading
} Subject;

typedef LIST(Subject) Report;

typedef struct {
    const char *name_part; // NULL selects every name
    bool all;              // also the copy that clang makes of each OpenCL kernel
} Selection;

// In both, a failure has been reported on return.
bool read_record(Arena *arena, Record record, Report *report);
// Reads records and folders of them, and sorts the functions worst first.
bool collect_report(Arena *arena, char *const *paths, int count, Selection selection,
                    Report *report);

// Orders by stable symbol and processor, which two builds share.
int compare_identity(const Subject *a, const Subject *b);
int compare_worst_first(const Subject *a, const Subject *b);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SORT(list, compare)                                                                        \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

#endif
