// The rules of form that every function keeps, before and after each pass.
#ifndef SPILLWAY_IR_VALIDATE_H
#define SPILLWAY_IR_VALIDATE_H

#include "ir/ir.h"

// Returns the first broken rule in words, or NULL.
const char *validate_function(Arena *arena, const Function *function);

// The checker takes this for granted of the two functions that it is given.
bool same_physical_regs(const Function *before, const Function *after);

#endif
