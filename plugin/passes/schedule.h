// Orders the instructions of each region: first to fit a budget, then for throughput within it.
#ifndef SPILLWAY_PASSES_SCHEDULE_H
#define SPILLWAY_PASSES_SCHEDULE_H

#include "passes/schedule/regions.h"

// Sets Instr.release, ahead of both stages.
void find_releases(const PassContext *context, Function *function);

// Both stages return a new order of `input`, and set `peak` to that of the whole function.

// Stage 1: gives each region that is over budget the least order found; the others keep theirs.
Function *schedule_for_pressure(const PassContext *context, RegionCache *cache,
                                const Function *input, Pressure budget, Pressure *peak);

// Stage 2: gives each region the quickest order found within the budget, or within its own least
// peak where that is higher. `waves` share the SIMD.
Function *schedule_for_throughput(const PassContext *context, RegionCache *cache,
                                  const Function *input, Pressure budget, int waves,
                                  Pressure *peak);

// Whether any instruction has changed places with another of its region since lowering.
bool is_reordered(const Function *function);

// Says what became of each region between the function as lowered and a later version.
void remark_on_schedule(const PassContext *context, const Function *before, const Function *after);
// Names the regions that stage 1 cannot bring into the budget.
void remark_on_overflows(const PassContext *context, RegionCache *cache, const Function *input,
                         Pressure budget);

#endif
