// With XNACK a run of loads may be replayed, so it stays one clause only if no load overwrites
// another's address. This pass keeps the addresses alive to the end of the run.
#ifndef SPILLWAY_PASSES_CLAUSE_H
#define SPILLWAY_PASSES_CLAUSE_H

#include "passes/pass.h"

// Returns whether it added anything.
bool form_clauses(const PassContext *context, Function *function, Pressure budget);

#endif
