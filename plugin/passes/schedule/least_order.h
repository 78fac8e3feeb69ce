// The order of a region that needs the fewest registers, as far as list scheduling finds it.
#ifndef SPILLWAY_PASSES_SCHEDULE_LEAST_ORDER_H
#define SPILLWAY_PASSES_SCHEDULE_LEAST_ORDER_H

#include "passes/schedule/order.h"

// The orders that have been tried. No budget has a say in them, only in how many are needed.
typedef LIST(Order) Attempts;

// The first order that fits, or else the best. `attempts` start with the order as it is, and new
// ones come from `arena`.
Order find_least_order(Arena *arena, Arena *scratch, const Graph *graph, Pressure budget,
                       Attempts *attempts);

#endif
