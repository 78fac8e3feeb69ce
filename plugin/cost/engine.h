// One wave that issues in order and has its SIMD to itself. The passes, the estimates and the meter
// of the trials all time their code here.
#ifndef SPILLWAY_COST_ENGINE_H
#define SPILLWAY_COST_ENGINE_H

#include "cost/timing.h"

enum { COUNTER_RING = 64 };

typedef struct {
    int64_t arrivals[COUNTER_RING];
    uint32_t issued, retired;
} InFlight;

typedef struct {
    const Rates *rates;
    int64_t clock; // when it can issue next
    int64_t free_at[UNIT_COUNT];
    int64_t busy[UNIT_COUNT]; // cycles for which it has held each unit
    int64_t last_scalar;      // arrival of the last scalar load
    InFlight counters[COUNTER_COUNT];
} Wave;

// When the instruction would issue, if its operands are there at `ready`.
int64_t wave_next_issue(const Wave *wave, Timing timing, int64_t ready);
// Holds the units that it needs, whether they are free or not. Returns its busy cycles.
int wave_occupy(Wave *wave, Timing timing, int64_t start);
// Issues it, and returns when its results can be read.
int64_t wave_issue(Wave *wave, Timing timing, int64_t ready);

// When `reader` can have a result that arrives at `arrival`. Scalar loads return out of order, so
// the wait for one is a wait for all; `scalars_in` keeps up to when they have been waited for.
static inline int64_t result_ready(const Wave *wave, Timing producer, int64_t arrival,
                                   Timing reader, int64_t *scalars_in) {
    if (producer.unit == UNIT_SMEM && arrival > *scalars_in)
        return *scalars_in = wave->last_scalar;
    // The matrix unit hands its sums on to itself.
    if (producer.unit == UNIT_MATRIX && reader.unit == UNIT_MATRIX)
        return arrival - (int64_t)MAX(producer.latency - producer.slots, 0) * wave->rates->slot;
    return arrival;
}

static inline bool takes_no_time(Timing timing) {
    return timing.unit == UNIT_NONE && timing.step == STEP_PLAIN;
}

// The cycles for which the instruction holds its unit.
int busy_cycles(const Rates *rates, Timing timing);
// What one more run of it costs, in issue slots of the vector ALU, among other waves.
double marginal_slots(const Rates *rates, Timing timing);

#endif
