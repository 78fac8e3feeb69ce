// Saves instructions of the vector ALU that LLVM's own patterns miss.
#ifndef SPILLWAY_PASSES_COMBINE_H
#define SPILLWAY_PASSES_COMBINE_H

#include "passes/pass.h"

// Each returns its result, which shares the unchanged instructions with the input, or NULL if that
// would save too little.

// Lets the readers of x + 0 read x. LLVM learns that dynamic LDS starts at 0 only after selection,
// and leaves such a sum for each address in it.
Function *propagate_copies(const PassContext *context, const Function *input);

// Clears two VGPRs with one instruction, where the processor can.
Function *pair_clearings(const PassContext *context, const Function *input);

// Replaces small networks of bitwise operations with one operation of three sources. LLVM misses
// those that share a value, and all that come from splitting 64-bit operations.
Function *combine_logic(const PassContext *context, const Function *input);

#endif
