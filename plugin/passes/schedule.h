// Orders the instructions of each region: first to fit a budget, then to hide latency within it.
#ifndef SPILLWAY_PASSES_SCHEDULE_H
#define SPILLWAY_PASSES_SCHEDULE_H

#include "passes/pass.h"

// The regions of one function, with their graphs and what is known of their orders. It serves any
// number of budgets, and any function that shares its instructions, until instructions are added or
// removed.
typedef struct Scheduler Scheduler;

// Stage 0: records the regions, in one walk of each block.
Scheduler *scheduler_new(Arena *arena, const PassContext *context, const Function *function);

// Stage 1: gives each region that is over budget the least order found; the others keep theirs.
// Returns the function's peak, which is the best budget that scheduling alone can meet.
Pressure schedule_for_pressure(Scheduler *scheduler, Function *function, Pressure budget);

// Stage 2: gives each region the quickest order found within the budget, or within its own least
// peak where that is higher. Returns the function's peak.
Pressure schedule_for_latency(Scheduler *scheduler, Function *function, Pressure budget);

// Whether any instruction has changed places with another of its region since lowering.
bool is_reordered(const Function *function);

// Says what became of each region between the function as lowered and a later version.
void remark_on_schedule(const PassContext *context, const Function *before, const Function *after);
// Names the regions that stage 1 could not bring into the budget.
void remark_on_overflows(const Scheduler *scheduler, Remarks *remarks, Pressure budget);

#endif
