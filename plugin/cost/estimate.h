// The workload of machine IR, ahead of LLVM's allocator.
#ifndef SPILLWAY_COST_ESTIMATE_H
#define SPILLWAY_COST_ESTIMATE_H

#include "cost/figures.h"

// What LLVM will probably make of a function with this peak.
Figures estimate_figures(Arena *arena, const Target *target, const Function *function,
                         const Cfg *cfg, Pressure peak);

// The work that no order and no allocation can avoid, and no waiting.
const Workload *least_workload(Arena *arena, const Target *target, const Function *function,
                               const Cfg *cfg);

#endif
