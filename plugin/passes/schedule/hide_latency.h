// Spends the registers that an order leaves free on starting slow instructions early.
#ifndef SPILLWAY_PASSES_SCHEDULE_HIDE_LATENCY_H
#define SPILLWAY_PASSES_SCHEDULE_HIDE_LATENCY_H

#include "analysis/dependences.h"

// Writes to `result` an order that follows `reference` and raises pressure nowhere above `budget`.
void hide_latency(Arena *scratch, const Graph *graph, const Target *target, Pressure budget,
                  const uint32_t *reference, uint32_t *result);

// Modelled cycles of one wave alone in the region.
int64_t order_cycles(Arena *scratch, const Graph *graph, const Target *target,
                     const uint32_t *order);

#endif
