#include "cost/workload.h"

#include "cost/engine.h"
#include "cost/weights.h"

#include <math.h>

#define NEVER 1e-3 // the chance of a block

enum {
    DEEPEST_PHASE = 6, // a loop is walked once for each one around it, so deeper ones run once
    WARM_UP = 400,     // instructions of the trip before, which leave loads in flight
};

double busiest_cycles(const double *busy) {
    double most = 0;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        most = MAX(most, busy[unit]);
    return most;
}

// Erlang's formula for one server and a fixed number of customers. Units that are nearly as busy
// as the busiest add their queues to its own.
double shared_cycles(double alone, const double *busy, double waves) {
    double eighths = 0, most = busiest_cycles(busy);
    if (most <= 0)
        return alone / waves;
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        double square = busy[unit] / most * busy[unit] / most;
        eighths += square * square * square * square;
    }
    double served = MIN(most * sqrt(sqrt(sqrt(eighths))), MAX(alone, most));
    double away = MAX(alone - served, 0.0) / served, idle = 1;
    for (int count = 1; count < waves + 1; count++) {
        double next = away * idle / (count + away * idle);
        idle += (next - idle) * MIN(waves + 1 - count, 1.0);
    }
    return served / (1 - idle);
}

typedef struct {
    int64_t time;
    uint32_t event;
} Arrival;

typedef struct {
    const Trace *trace;
    const Cfg *cfg;
    const Weights *weights;
    int group_waves;
    bool ideal;
    Arrival *arrivals; // by word
    MemoryLevel level;
    Wave wave;
    int64_t scalars_in; // scalar loads that arrive up to here have been waited for
    // What is being summed up: a phase, and its part since the last barrier.
    Demand *total, part[BRANCH_GUESSES];
    double chance;
    int64_t clock, busy[UNIT_COUNT]; // as far as they are counted in `part`
} Walker;

static int64_t operands_ready(Walker *walker, const Event *event, const Words *end) {
    const Trace *trace = walker->trace;
    int64_t ready = 0;
    for (const Words *use = trace->operands.items + event->first_operand; use < end; use++) {
        for (uint32_t word = 0; !use->def && word < use->count; word++) {
            Arrival arrival = walker->arrivals[use->first + word];
            if (arrival.time > MIN(walker->wave.clock, walker->scalars_in))
                ready = MAX(ready,
                            result_ready(&walker->wave, trace->events.items[arrival.event].timing,
                                         arrival.time, event->timing, &walker->scalars_in));
        }
    }
    return ready;
}

static void count_part(Walker *walker) {
    const Wave *wave = &walker->wave;
    for (int guess = 0; guess < BRANCH_GUESSES; guess++) {
        double weight = guess == BRANCHES_LIKELY ? walker->chance : 1;
        walker->part[guess].alone += weight * (double)(wave->clock - walker->clock);
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            walker->part[guess].busy[unit] +=
                weight * (double)(wave->busy[unit] - walker->busy[unit]);
    }
    walker->clock = wave->clock;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        walker->busy[unit] = wave->busy[unit];
}

// Between two barriers the waves of a group can only overlap with each other in that same code.
static void close_part(Walker *walker, bool at_barrier) {
    count_part(walker);
    for (int guess = 0; guess < BRANCH_GUESSES; guess++) {
        Demand *part = &walker->part[guess], *total = &walker->total[guess];
        total->alone += part->alone;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            total->busy[unit] += part->busy[unit];
        if (walker->group_waves > 1 && (at_barrier || total->together > 0))
            total->together +=
                walker->group_waves * shared_cycles(part->alone, part->busy, walker->group_waves);
        *part = (Demand){0};
    }
}

// A callee's loops count once. One on the way to a trap would only drown the rest, and counts not.
static void count_callee(Walker *walker, const Phase *callee) {
    for (int guess = 0; walker->chance > NEVER && guess < BRANCH_GUESSES; guess++) {
        const Demand *demand = &callee->demands[walker->level][guess];
        double weight = guess == BRANCHES_LIKELY ? walker->chance : 1;
        walker->part[guess].alone += walker->ideal ? 0 : weight * demand->alone;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            walker->part[guess].busy[unit] += weight * demand->busy[unit];
    }
}

static void walk_events(Walker *walker, uint32_t first, uint32_t last) {
    const Trace *trace = walker->trace;
    for (uint32_t at = first; at < last; at++) {
        const Event *event = &trace->events.items[at];
        if (event->callee && walker->total)
            count_callee(walker, event->callee);
        if (walker->ideal) {
            wave_occupy(&walker->wave, event->timing, 0);
            continue;
        }
        const Words *end =
            trace->operands.items +
            (at + 1 < trace->events.count ? event[1].first_operand : trace->operands.count);
        int64_t done = wave_issue(&walker->wave, event->timing, operands_ready(walker, event, end));
        for (const Words *def = trace->operands.items + event->first_operand; def < end; def++) {
            for (uint32_t word = 0; def->def && word < def->count; word++)
                walker->arrivals[def->first + word] = (Arrival){done, at};
        }
        if (event->timing.step == STEP_BARRIER && walker->total)
            close_part(walker, true);
    }
}

static void warm_up(Walker *walker, const Loop *loop) {
    const EventRange *blocks = walker->trace->blocks;
    const uint32_t *order = walker->cfg->order;
    uint32_t rank = loop->last + 1, events = 0;
    while (rank > loop->first && events < WARM_UP) {
        rank--;
        events += blocks[order[rank]].end - blocks[order[rank]].first;
    }
    for (uint32_t skipped = events - MIN(events, WARM_UP); rank <= loop->last; rank++, skipped = 0)
        walk_events(walker, blocks[order[rank]].first + skipped, blocks[order[rank]].end);
}

// The chance that one trip of `outer` runs the block at least once.
static double chance_within(const Walker *walker, const Loop *outer, uint32_t block) {
    const Loop *loops = walker->cfg->loops.items, *loop = loop_of(walker->cfg, block);
    double chance = walker->weights->chance[block];
    for (int steps = 0; loop != outer && loop->depth && steps < DEEPEST_PHASE; steps++) {
        chance *= walker->weights->entered[loop - loops];
        loop = &loops[loop->parent];
    }
    return chance;
}

static void walk_phase(Walker *walker, const Loop *loop, Demand *demands) {
    // Whatever the last phase left in flight has long arrived.
    walker->wave = (Wave){.rates = walker->wave.rates, .clock = walker->wave.clock + (1 << 20)};
    walker->scalars_in = walker->wave.clock;
    walker->total = NULL;
    if (loop->depth && !walker->ideal)
        warm_up(walker, loop);
    count_part(walker);
    walker->part[BRANCHES_LIKELY] = walker->part[BRANCHES_BOTH] = (Demand){0};
    walker->total = demands;
    for (uint32_t rank = loop->first; rank <= loop->last; rank++) {
        uint32_t block = walker->cfg->order[rank];
        walker->chance = chance_within(walker, loop, block);
        walk_events(walker, walker->trace->blocks[block].first, walker->trace->blocks[block].end);
        count_part(walker);
    }
    close_part(walker, false);
}

Workload *measure_workload(Arena *arena, const Target *target, const Trace *trace, const Cfg *cfg,
                           bool ideal) {
    Arena scratch = {0};
    Weights weights = weigh_blocks(&scratch, trace->graph, cfg);
    Workload *workload = NEW(arena, Workload, 1);
    workload->group_waves = MAX(1, target->largest_group / target->home.simds);
    Walker walker = {trace,    cfg,
                     &weights, workload->group_waves,
                     ideal,    .arrivals = NEW(&scratch, Arrival, trace->word_count)};
    Rates rates[MEMORY_LEVELS];
    for (int level = 0; level < MEMORY_LEVELS; level++)
        rates[level] = rates_for(target, level);
    uint32_t *phases = NEW(&scratch, uint32_t, cfg->loops.count); // by loop
    for (uint32_t id = 0; id < cfg->loops.count; id++) {
        const Loop *loop = &cfg->loops.items[id];
        if (loop->depth > DEEPEST_PHASE)
            continue;
        phases[id] = workload->phases.count;
        Phase phase = {.parent = id ? phases[loop->parent] : NO_ID,
                       .header = loop->header,
                       .entered = weights.entered[id],
                       .trips = weights.trips[id],
                       .counted = !id || trace->graph->blocks.items[loop->header].trips};
        for (int level = 0; level < MEMORY_LEVELS; level++) {
            walker.wave.rates = &rates[level];
            walker.level = level;
            walk_phase(&walker, loop, phase.demands[level]);
        }
        PUSH(arena, workload->phases, phase);
    }
    arena_free(&scratch);
    return workload;
}

Workload *copy_workload(Arena *arena, const Workload *workload) {
    Workload *copy = DUPLICATE(arena, Workload, workload, 1);
    copy->phases.items = DUPLICATE(arena, Phase, copy->phases.items, copy->phases.count);
    copy->phases.capacity = copy->phases.count;
    return copy;
}
