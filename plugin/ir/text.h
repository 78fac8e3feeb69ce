// The text form of the machine IR.
#ifndef SPILLWAY_IR_TEXT_H
#define SPILLWAY_IR_TEXT_H

#include "ir/ir.h"

// The function as a text that stands alone, format version included. Such texts may be joined.
char *print_function(Arena *arena, const Function *function);

#endif
