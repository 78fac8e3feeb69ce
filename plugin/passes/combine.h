// Replaces small networks of bitwise operations with one operation of three sources. LLVM's own
// patterns miss those that share a value, and all that come from splitting 64-bit operations.
#ifndef SPILLWAY_PASSES_COMBINE_H
#define SPILLWAY_PASSES_COMBINE_H

#include "passes/pass.h"

// Returns the result, which shares the unchanged instructions with the input, or NULL if that would
// save too little.
Function *combine(const PassContext *context, const Function *input);

#endif
