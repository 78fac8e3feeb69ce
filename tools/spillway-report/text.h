// Users' text on its way from a record to the report.
#ifndef SPILLWAY_REPORT_TEXT_H
#define SPILLWAY_REPORT_TEXT_H

#include "ir/arena.h"

// Returns valid UTF-8 that is safe on a terminal: control characters, but for those in `kept`, and
// bytes that are no UTF-8 become \xNN. LC_CTYPE must be a UTF-8 locale.
char *printable(Arena *arena, const char *text, size_t length, const char *kept);

// The printable value of a YAML scalar, given what stands between its quotes.
char *unquote_yaml(Arena *arena, char quote, const char *text, size_t length);

#define ELLIPSIS "\u2026"

// These take printable text, and count the columns of a terminal.
unsigned text_width(const char *text);
const char *cut_start(Arena *arena, const char *text, unsigned width);
const char *cut_middle(Arena *arena, const char *text, unsigned width);

// Without the suffix that makes a local symbol unique, which differs from build to build.
char *stable_symbol(Arena *arena, const char *symbol);
const char *demangle(Arena *arena, const char *symbol);

#endif
