// Runs a function on a small wave. It follows the comments in ir/ir.h and shares no code with the
// passes or the checker.
#ifndef SPILLWAY_MODEL_INTERPRET_H
#define SPILLWAY_MODEL_INTERPRET_H

#include "trace.h"

// `input` decides the launched threads, the physical registers and memory. A run that enters more
// than `max_blocks` blocks counts as endless.
Execution *interpret(Arena *arena, const Function *function, uint64_t input, uint32_t max_blocks);

#endif
