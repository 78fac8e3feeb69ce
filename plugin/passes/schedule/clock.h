// Feeds the nodes of one region to the engine.
#ifndef SPILLWAY_PASSES_SCHEDULE_CLOCK_H
#define SPILLWAY_PASSES_SCHEDULE_CLOCK_H

#include "analysis/dependences.h"
#include "cost/engine.h"
#include "cost/workload.h"
#include "passes/pass.h"

typedef struct {
    const Function *function;
    const Graph *graph;
    Timing *timings;  // by node
    int64_t *arrival; // by node
    Wave wave;
    int64_t scalars_in; // every scalar load that arrives up to here has been waited for
    uint32_t single;    // the last node, if another could still issue together with it; or NO_ID
} Clock;

static inline int64_t release_of(const Graph *graph, uint32_t node) {
    return graph->instrs[node]->displaced ? 0 : graph->instrs[node]->release;
}

Clock clock_new(Arena *arena, const PassContext *context, const Function *function,
                const Graph *graph);
// These hold once all the nodes ahead of this one are issued.
int64_t operands_ready(const Clock *clock, uint32_t node);
int64_t next_issue(const Clock *clock, uint32_t node);
bool pairs_with_last(const Clock *clock, uint32_t node);
void clock_issue(Clock *clock, uint32_t node);

// Of one wave that runs the region in this order.
Demand time_order(const PassContext *context, const Function *function, const Graph *graph,
                  const uint32_t *order);

#endif
