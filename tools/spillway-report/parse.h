// Reads Spillway's remarks from one record, YAML or bitstream, through LLVM-C.
#ifndef SPILLWAY_REPORT_PARSE_H
#define SPILLWAY_REPORT_PARSE_H

#include "common/tool.h"
#include "remarks/remarks.h"

// 1 is kept for `diff` finding a kernel hurt or gone.
enum { EXIT_HURT = 1, EXIT_TROUBLE = 2 };

typedef struct {
    const char *file; // NULL if unknown
    unsigned line, column;
} Place;

// All its strings are printable.
typedef struct {
    Remark remark; // without `loc`
    const char *function;
    Place place;
} Entry;

typedef LIST(Entry) Entries;

// May reallocate the contents. A failure has been reported on return.
bool parse_record(Arena *arena, const char *path, FileContents *contents, Entries *entries);

// Reports that the record at `path` cannot be used, and returns false.
bool refuse_record(Arena *arena, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool refuse_newer_format(Arena *arena, const char *path, const char *what, int format, int newest);

#endif
