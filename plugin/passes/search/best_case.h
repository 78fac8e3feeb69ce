// Figures that LLVM's own code cannot beat. A version that does no harm against them needs no trial
// of that code.
#ifndef SPILLWAY_PASSES_SEARCH_BEST_CASE_H
#define SPILLWAY_PASSES_SEARCH_BEST_CASE_H

#include "passes/pass.h"
#include "passes/trial.h"

// Without its spills the case is quicker to find, and looser.
Figures best_case_of(const PassContext *context, const Function *function, Pressure peak,
                     bool with_spills);

#endif
