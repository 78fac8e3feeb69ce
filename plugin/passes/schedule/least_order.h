// The order of a region that needs the fewest registers, as far as list scheduling finds it.
#ifndef SPILLWAY_PASSES_SCHEDULE_LEAST_ORDER_H
#define SPILLWAY_PASSES_SCHEDULE_LEAST_ORDER_H

#include "analysis/dependences.h"

typedef struct {
    uint32_t *nodes;
    Pressure peak;
} Order;

// The search for one region, which goes on where it stopped when the budget gets tighter.
typedef struct {
    Order best;
    unsigned attempts;
    bool scalars_first;
} OrderSearch;

// Replaces search->best only by an order with a lower peak, and stops as soon as one fits.
void find_least_order(Arena *scratch, const Graph *graph, Pressure budget, OrderSearch *search);

#endif
