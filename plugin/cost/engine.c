#include "cost/engine.h"

int busy_cycles(const Rates *rates, Timing timing) {
    if (timing.unit == UNIT_NONE || timing.step == STEP_PAIRED)
        return 0;
    if (timing.unit == UNIT_SALU)
        return timing.slots * rates->slot;
    if (!is_memory_unit(timing.unit))
        return timing.slots * rates->vector_slot;
    int per_word = timing.scratch ? rates->scratch_per_word : rates->per_word[timing.unit];
    return MAX(timing.slots * per_word, rates->slot);
}

double marginal_slots(const Rates *rates, Timing timing) {
    enum { EXPOSED_SHARE = 8 }; // other waves, and the scheduler, hide the rest of a load's wait
    if (is_memory_unit(timing.unit))
        return 2 + (double)rates->latency[timing.unit] / rates->vector_slot / EXPOSED_SHARE;
    if (timing.unit == UNIT_SALU)
        return 0.5; // it can issue beside another wave's vector instruction
    return (double)busy_cycles(rates, timing) / rates->vector_slot;
}

// Accesses return in order, so this is when no more than `left` are in flight.
static int64_t drained_at(const InFlight *accesses, int left) {
    if (left < 0 || accesses->issued - accesses->retired <= (uint32_t)left)
        return 0;
    return accesses->arrivals[(accesses->issued - (uint32_t)left - 1) % COUNTER_RING];
}

static bool is_counted(const Rates *rates, Timing timing) {
    return is_memory_unit(timing.unit) &&
           (timing.unit != UNIT_VMEM || timing.step != STEP_STORE || rates->counts_stores);
}

static bool shares_vector_port(Timing timing) {
    return timing.unit == UNIT_MATRIX || timing.unit == UNIT_TRANS;
}

int64_t wave_next_issue(const Wave *wave, Timing timing, int64_t ready) {
    int64_t start = MAX(MAX(wave->clock, ready), wave->free_at[timing.unit]);
    if (shares_vector_port(timing)) {
        start = MAX(start, wave->free_at[UNIT_VALU]);
    } else if (is_counted(wave->rates, timing)) {
        Counter counter = wave->rates->counters[timing.unit];
        int room = wave->rates->most_in_flight[counter] - 1;
        start = MAX(start, drained_at(&wave->counters[counter], room));
    } else if (timing.step == STEP_WAIT || timing.step == STEP_CALL) {
        for (int counter = 0; counter < COUNTER_COUNT; counter++) {
            int left = timing.step == STEP_CALL ? 0 : timing.waits[counter];
            start = MAX(start, drained_at(&wave->counters[counter], left));
        }
    }
    return start;
}

static void hold(Wave *wave, Unit unit, int64_t start, int cycles) {
    wave->free_at[unit] = start + cycles;
    wave->busy[unit] += cycles;
}

int wave_occupy(Wave *wave, Timing timing, int64_t start) {
    const Rates *rates = wave->rates;
    int busy = busy_cycles(rates, timing);
    hold(wave, timing.unit, start, busy);
    if (shares_vector_port(timing)) {
        bool whole = timing.unit == UNIT_MATRIX && rates->matrix_holds_vectors;
        hold(wave, UNIT_VALU, start, whole ? busy : rates->vector_slot);
    }
    return busy;
}

static int64_t start_access(Wave *wave, Timing timing, int64_t start) {
    const Rates *rates = wave->rates;
    int latency = timing.scratch ? rates->scratch_latency : rates->latency[timing.unit];
    // The last word is a few cycles behind the first.
    int64_t arrival = start + latency + (int64_t)timing.slots * rates->vector_slot;
    if (!is_counted(rates, timing))
        return arrival;
    InFlight *accesses = &wave->counters[rates->counters[timing.unit]];
    arrival = MAX(arrival, drained_at(accesses, 0));
    accesses->retired += accesses->issued - accesses->retired == COUNTER_RING;
    accesses->arrivals[accesses->issued++ % COUNTER_RING] = arrival;
    if (timing.unit == UNIT_SMEM)
        wave->last_scalar = arrival;
    return arrival;
}

int64_t wave_issue(Wave *wave, Timing timing, int64_t ready) {
    const Rates *rates = wave->rates;
    if (takes_no_time(timing))
        return ready; // whoever reads its result waits instead
    if (timing.step == STEP_PAIRED) {
        wave->clock = MAX(wave->clock, ready + rates->slot);
        return wave->clock + (int64_t)(timing.latency - 1) * rates->slot;
    }
    int64_t start = wave_next_issue(wave, timing, ready);
    if (timing.unit == UNIT_NONE) {
        bool fetches = timing.step >= STEP_BRANCH;
        wave->clock = start + (fetches ? rates->branch : timing.slots * rates->slot);
        return wave->clock;
    }
    int busy = wave_occupy(wave, timing, start);
    wave->clock =
        start + (timing.unit == UNIT_VALU || timing.unit == UNIT_SALU ? busy : rates->slot);
    if (is_memory_unit(timing.unit))
        return start_access(wave, timing, start);
    return start + busy + (int64_t)MAX(timing.latency - timing.slots, 0) * rates->slot;
}
