// Where one value would be made again, and what that would free and cost.
#ifndef SPILLWAY_PASSES_SINK_PLAN_H
#define SPILLWAY_PASSES_SINK_PLAN_H

#include "passes/sink/slice.h"

typedef struct {
    const Access *def;
    uint32_t depth; // of the deepest loops that may get a clone
    RegFile file;
    int words;
    bool local;         // each block that reads the value gets its own clone
    LIST(Slice) slices; // empty if no overflow lies between the value's uses
    LIST(Hole) holes;
    double gain;  // registers freed, less those that the sources keep
    double cost;  // issue slots added, weighted by frequency
    int64_t area; // of the excess in the holes
} Plan;

// Fills in a plan whose `def` and `depth` are set. Its lists are used again from call to call.
Refusal make_plan(Round *round, Plan *plan);

// The deepest loop in which the register is read.
uint32_t deepest_use(const Layout *layout, uint32_t reg);

#endif
