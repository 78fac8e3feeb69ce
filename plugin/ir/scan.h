// The tokens of the IR's text. Each function skips the blanks and the comment behind what it takes.
//
// After the first error the scanner stands at the end of the text and every function returns a
// harmless value, so callers need to look at `error` only before they use a value as an index.
#ifndef SPILLWAY_IR_SCAN_H
#define SPILLWAY_IR_SCAN_H

#include "ir/syntax.h"

typedef struct {
    Arena *arena;
    const char *path;
    const char *start, *at, *end;
    const char *error;
} Scanner;

Scanner scanner_new(Arena *arena, const char *path, const char *text, size_t length);
// Records the first error only. `where` points into the text.
void scan_fail(Scanner *in, const char *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void scan_expected(Scanner *in, const char *what);

// The byte that is `ahead` bytes on, or 0 past the end.
char peek(const Scanner *in, size_t ahead);
bool at_line_end(const Scanner *in);
void end_line(Scanner *in);

// These take nothing and return false, or NULL, if something else stands there.
bool accept_sign(Scanner *in, const char *sign);
bool accept_word(Scanner *in, const char *word);
bool accept_key(Scanner *in, const char *word); // the word and '='
const Keyword *accept_keyword(Scanner *in, const Keyword *table);

void expect_sign(Scanner *in, const char *sign);
bool at_hex_number(const Scanner *in);
uint64_t scan_number(Scanner *in, const char *what, uint64_t most);
double scan_real(Scanner *in);
const char *scan_name(Scanner *in, const char *what); // a word, or anything in quotes

#endif
