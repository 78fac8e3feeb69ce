// An order of a region's nodes.
#ifndef SPILLWAY_PASSES_SCHEDULE_ORDER_H
#define SPILLWAY_PASSES_SCHEDULE_ORDER_H

#include "analysis/dependences.h"

typedef struct {
    const uint32_t *nodes;
    // Its peak less what is live behind the region, in halves. That holds whatever passes through.
    Pressure rise;
} Order;

static inline Pressure above_end(const Graph *graph, Pressure halves) {
    foreach_file (file)
        halves.regs[file] -= graph->live_out.regs[file];
    return halves;
}

static inline Order measure_order(Arena *scratch, const Graph *graph, const uint32_t *nodes) {
    return (Order){nodes, above_end(graph, order_pressure(scratch, graph, nodes, NULL))};
}

static inline Pressure peak_of(const Graph *graph, const Order *order) {
    Pressure halves = graph->live_out;
    foreach_file (file)
        halves.regs[file] += order->rise.regs[file];
    return in_words(halves);
}

#endif
