// Where VGPRs cannot fit, keeps some values in scratch while they wait: those whose next use is
// farthest, for the least traffic in hot loops.
//
// LLVM's allocator decides one live range at a time, and spills many times what does not fit. Its
// reloads also come too late to be scheduled.
#ifndef SPILLWAY_PASSES_SPILL_H
#define SPILLWAY_PASSES_SPILL_H

#include "passes/pass.h"

// Returns the function with spill code, and sets the words that this stores; or NULL if `vgprs`
// cannot be reached.
Function *spill(const PassContext *context, const Function *input, int vgprs, int *stored_words);

#endif
