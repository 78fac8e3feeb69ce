// Decisions as data. A host turns them into LLVM remarks or into text.
#ifndef SPILLWAY_REMARKS_REMARKS_H
#define SPILLWAY_REMARKS_REMARKS_H

#include "ir/ir.h"

// The version of the names and arguments in docs/remarks.md. Each summary carries it.
enum { REMARK_FORMAT = 1 };

typedef enum { REMARK_PASSED, REMARK_MISSED, REMARK_ANALYSIS } RemarkKind;

typedef struct {
    const char *key; // "String" for the words between the values
    const char *value;
    bool hidden; // stored in records, but no part of the message
} RemarkArgument;

typedef struct {
    RemarkKind kind;
    const char *pass; // "spillway", "spillway-sink", ...
    const char *name;
    const SourceLoc *loc; // NULL: the function's own
    LIST(RemarkArgument) arguments;
    bool singular; // its last int was 1
} Remark;

// Functions that take a Remarks accept NULL, which means that nobody asked.
typedef struct {
    Arena *arena;
    LIST(Remark) list;
} Remarks;

// `format` is the message, with {Key:d} for an int, {Key:f} for a double and {Key:s} for a string.
// "(s)" and "(es)" are plural endings, which go by the last int.
// Whatever follows a '|' is hidden, behind an empty argument with the key Details.
void remark(Remarks *remarks, RemarkKind kind, const char *pass, const char *name,
            const SourceLoc *loc, const char *format, ...);
// Continues the last remark.
void remark_more(Remarks *remarks, const char *format, ...);
void remarks_append(Remarks *remarks, const Remarks *others);
// The same, for others whose memory is about to go.
void remarks_copy(Remarks *remarks, const Remarks *others);
char *remark_message(Arena *arena, const Remark *remark);

#endif
