// Spends the registers that an order leaves free on keeping the units busy: it starts loads and
// matrix products early, fills stalls, and puts instructions that can issue together side by side.
#ifndef SPILLWAY_PASSES_SCHEDULE_THROUGHPUT_H
#define SPILLWAY_PASSES_SCHEDULE_THROUGHPUT_H

#include "passes/pass.h"
#include "passes/schedule/order.h"

// A budget less what is live behind the region, in halves. Any room from `least` to `most` gives
// the same order.
typedef struct {
    Pressure least, most;
} RoomRange;

// Writes to `result` an order that follows `reference` and raises pressure nowhere above `room`.
RoomRange order_for_throughput(const PassContext *context, const Function *function,
                               const Graph *graph, Pressure room, const uint32_t *reference,
                               uint32_t *result);

#endif
