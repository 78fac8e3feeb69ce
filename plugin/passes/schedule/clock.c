#include "passes/schedule/clock.h"

#include "target/dual_issue.h"

Clock clock_new(Arena *arena, const PassContext *context, const Function *function,
                const Graph *graph) {
    Clock clock = {function,
                   graph,
                   NEW(arena, Timing, graph->count),
                   NEW(arena, int64_t, graph->count),
                   .wave = {.rates = context->rates},
                   .single = NO_ID};
    for (uint32_t node = 0; node < graph->count; node++)
        clock.timings[node] = time_instr(context->target, graph->instrs[node]);
    return clock;
}

static int64_t operands_arrive(const Clock *clock, uint32_t node, int64_t *scalars_in) {
    const Graph *graph = clock->graph;
    int64_t latest = release_of(graph, node);
    foreach_adjacent (id, graph->uses, node) {
        uint32_t def = graph->values[*id].def;
        if (def != NO_ID)
            latest =
                MAX(latest, result_ready(&clock->wave, clock->timings[def], clock->arrival[def],
                                         clock->timings[node], scalars_in));
    }
    return latest;
}

int64_t operands_ready(const Clock *clock, uint32_t node) {
    int64_t scalars_in = clock->scalars_in;
    return operands_arrive(clock, node, &scalars_in);
}

int64_t next_issue(const Clock *clock, uint32_t node) {
    Timing timing = clock->timings[node];
    if (takes_no_time(timing))
        return clock->wave.clock;
    return wave_next_issue(&clock->wave, timing, operands_ready(clock, node));
}

bool pairs_with_last(const Clock *clock, uint32_t node) {
    Instr *const *instrs = clock->graph->instrs;
    BankRule rules[MOST_BANK_RULES];
    return clock->single != NO_ID && instrs[node]->flags & INSTR_DUAL_ISSUE &&
           rules_for_pair(clock->function, instrs[clock->single], instrs[node], rules) >= 0;
}

void clock_issue(Clock *clock, uint32_t node) {
    int64_t ready = operands_arrive(clock, node, &clock->scalars_in);
    bool paired = pairs_with_last(clock, node);
    Timing timing = clock->timings[node];
    timing.step = paired ? STEP_PAIRED : timing.step;
    clock->arrival[node] = wave_issue(&clock->wave, timing, ready);
    if (!takes_no_time(timing))
        clock->single =
            !paired && clock->graph->instrs[node]->flags & INSTR_DUAL_ISSUE ? node : NO_ID;
}

Demand time_order(const PassContext *context, const Function *function, const Graph *graph,
                  const uint32_t *order) {
    ArenaMark mark = arena_mark(context->scratch);
    Clock clock = clock_new(context->scratch, context, function, graph);
    for (uint32_t at = 0; at < graph->count; at++)
        clock_issue(&clock, order[at]);
    // A load for a later region may or may not be waited for at once: count half of it.
    int64_t last = clock.wave.clock;
    for (uint32_t id = 0; id < graph->value_count; id++) {
        if (graph->values[id].live_out && graph->values[id].def != NO_ID)
            last = MAX(last, clock.arrival[graph->values[id].def]);
    }
    Demand demand = {.alone = (double)(clock.wave.clock + last) / 2};
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        demand.busy[unit] = (double)clock.wave.busy[unit];
    arena_release(context->scratch, mark);
    return demand;
}
