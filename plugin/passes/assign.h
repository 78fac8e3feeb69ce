// Gives every vector value its register, and hands the result to LLVM's allocator as hints.
//
// That allocator places values in one fixed order, can need a third more registers than are ever
// live, and knows nothing of dual issue. It does take a hint that conflicts with nothing. Hints
// cannot make code wrong: it checks each one itself.
#ifndef SPILLWAY_PASSES_ASSIGN_H
#define SPILLWAY_PASSES_ASSIGN_H

#include "passes/pass.h"

// Sets Reg.hint for all that find a place. Returns by how many registers the rest miss the budget.
int assign_registers(const PassContext *context, Function *function, Pressure budget);

#endif
