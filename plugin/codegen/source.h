// Places and names in the user's source.
#ifndef SPILLWAY_CODEGEN_SOURCE_H
#define SPILLWAY_CODEGEN_SOURCE_H

#include "analysis/cfg.h"
#include "bridge/loops.h"

// Follows inlining out of the compiler's and the system's headers. NULL if there is no line.
const SourceLoc *source_place(Arena *arena, LLVMMetadataRef location);
// Sets Block.loop_loc in a graph of `source`. `counts` may be NULL.
void place_loops(Function *graph, const Cfg *cfg, MachineFn *source, const TripCounts *counts);

// Demangled, without parameters and return type.
const char *readable_name(Arena *arena, LLVMValueRef function);
// Also without scopes and template arguments, if it would be long.
const char *short_name(Arena *arena, LLVMValueRef function);

#endif
