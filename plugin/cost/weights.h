// How often each block runs. This is the one source of block weights: LLVM's frequencies, corrected
// by the trip counts that are constant.
#ifndef SPILLWAY_COST_WEIGHTS_H
#define SPILLWAY_COST_WEIGHTS_H

#include "analysis/cfg.h"

typedef struct {
    double *chance;  // by block: that a trip of its innermost loop, or the function, runs it
    double *entered; // by loop: that a trip of the loop around it enters it
    double *trips;   // by loop: the constant count, or else what LLVM's frequencies imply
} Weights;

Weights weigh_blocks(Arena *arena, const Function *function, const Cfg *cfg);

// Makes each Block.frequency agree with the constant trip counts.
void apply_trip_counts(Arena *scratch, Function *function, const Cfg *cfg);

#endif
