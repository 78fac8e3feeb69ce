// The text form of the machine IR, which docs/ir.md describes.
#ifndef SPILLWAY_IR_TEXT_H
#define SPILLWAY_IR_TEXT_H

#include "ir/ir.h"

enum { OLDEST_TEXT_FORMAT = 1, TEXT_FORMAT = 2 };

// What the parser accepts.
enum {
    MAX_TEXT_BYTES = 1 << 30,
    MAX_TEXT_FUNCTIONS = 1 << 20,
    MAX_TEXT_BLOCKS = 1 << 22, // these three count all functions of a text together
    MAX_TEXT_INSTRS = 1 << 23,
    MAX_TEXT_REGS = 1 << 24, // the gaps in their numbers included
    // Unused numbers cost memory too, so a text may have only this many and one for each byte.
    FREE_TEXT_REGS = 1 << 16,
    MAX_TEXT_PHYSICAL_REGS = 1 << 12, // in one function
    MAX_TEXT_OPERANDS = UINT16_MAX,   // of one instruction
};

typedef struct {
    LIST(Function *) functions; // not validated yet; none after an error
    const char *error;          // "path:line:column: cause", or NULL
} ParsedText;

// `path` is for messages only. `text` needs no terminating NUL, and nothing points into it later.
ParsedText parse_text(Arena *arena, const char *path, const char *text, size_t length);

// The function as a text that stands alone, format version included. Such texts may be joined.
char *print_function(Arena *arena, const Function *function);

// A register as the text names it: "$exec", "%5". Messages should use this and not the index,
// because the text counts virtual registers from 0, behind the physical ones.
char *print_reg(Arena *arena, const Function *function, uint32_t reg);

#endif
