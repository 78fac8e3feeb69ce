// Random functions shaped like LLVM's AMDGPU code after coalescing.
//
// They are well formed as LLVM's are. A thread that reads a vector value was active at the
// definition that reaches it, and nothing observable depends on what an inactive thread holds,
// unless that thread computed it itself. Every loop ends.
#ifndef SPILLWAY_MODEL_GENERATE_H
#define SPILLWAY_MODEL_GENERATE_H

#include "ir/ir.h"

Function *generate_function(Arena *arena, uint64_t seed);

#endif
