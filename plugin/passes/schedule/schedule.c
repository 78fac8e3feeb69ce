#include "passes/schedule.h"

#include "passes/schedule/clock.h"

#include <limits.h>

// The model is too coarse to trust with less.
#define LEAST_CYCLE_GAIN 0.005
// A region that still stalls for more than this share is also ordered from its least order.
#define MOST_STALLS 0.1
// Waves hide less than the model says, so the time of one alone counts for this share too.
#define LATENCY_SHARE 0.25

typedef struct {
    const PassContext *context;
    RegionCache *cache;
    Pressure budget;
    int waves;
} Stage;

static Order least_order(const Stage *stage, RegionPlans *plans, Pressure budget) {
    if (plans->hand_scheduled)
        return plans->attempts.items[0];
    return find_least_order(&stage->cache->arena, stage->context->scratch, plans->graph, budget,
                            &plans->attempts);
}

static Order order_for_pressure(const Stage *stage, RegionPlans *plans) {
    return least_order(stage, plans, stage->budget);
}

static TimedOrder timed_attempt(const Stage *stage, RegionPlans *plans, Order order) {
    foreach_item (timed, plans->timed) {
        if (timed->order.nodes == order.nodes)
            return *timed;
    }
    TimedOrder timed = {
        order, time_order(stage->context, stage->cache->function, plans->graph, order.nodes)};
    PUSH(&stage->cache->arena, plans->timed, timed);
    return timed;
}

static TimedOrder quick_order(const Stage *stage, RegionPlans *plans, Order reference) {
    const Graph *graph = plans->graph;
    Pressure room;
    foreach_file (file)
        room.regs[file] =
            2 * MIN(stage->budget.regs[file], INT_MAX / 4) - graph->live_out.regs[file];
    foreach_item (known, plans->quick) {
        if (known->reference == reference.nodes && fits(known->range.least, room) &&
            fits(room, known->range.most))
            return known->timed;
    }
    const Function *function = stage->cache->function;
    uint32_t *nodes = NEW(&stage->cache->arena, uint32_t, graph->count);
    RoomRange range =
        order_for_throughput(stage->context, function, graph, room, reference.nodes, nodes);
    TimedOrder timed = {measure_order(stage->context->scratch, graph, nodes),
                        time_order(stage->context, function, graph, nodes)};
    PUSH(&stage->cache->arena, plans->quick, (QuickOrder){reference.nodes, range, timed});
    return timed;
}

static double cycles_of(const Stage *stage, const Demand *demand) {
    return shared_cycles(demand->alone, demand->busy, stage->waves) +
           LATENCY_SHARE * demand->alone / stage->waves;
}

static void keep_if_quicker(const Stage *stage, const Graph *graph, Pressure limit,
                            TimedOrder *best, TimedOrder other) {
    if (fits(peak_of(graph, &other.order), limit) &&
        cycles_of(stage, &other.demand) < cycles_of(stage, &best->demand) * (1 - LEAST_CYCLE_GAIN))
        *best = other;
}

static Order quickest_order(const Stage *stage, RegionPlans *plans) {
    const Graph *graph = plans->graph;
    Order base = order_for_pressure(stage, plans);
    if (plans->hand_scheduled)
        return base;
    Pressure limit = pressure_max(stage->budget, peak_of(graph, &base));
    TimedOrder best = timed_attempt(stage, plans, base);
    keep_if_quicker(stage, graph, limit, &best, quick_order(stage, plans, base));
    // An order that has spent its registers on the wrong things leaves none for the loads.
    const Demand *demand = &best.demand;
    bool stalls = shared_cycles(demand->alone, demand->busy, stage->waves) >
                  busiest_cycles(demand->busy) * (1 + MOST_STALLS);
    Pressure peak = peak_of(graph, &best.order), none = stage->budget;
    if (stalls && peak.regs[FILE_VGPR] + MAX_WORDS / 4 > stage->budget.regs[FILE_VGPR]) {
        none.regs[FILE_VGPR] = 0;
        Order least = least_order(stage, plans, none);
        if (least.nodes != base.nodes)
            keep_if_quicker(stage, graph, limit, &best, quick_order(stage, plans, least));
    }
    return best.order;
}

static Function *apply_orders(const Stage *stage, const Function *input,
                              Order (*choose)(const Stage *, RegionPlans *), Pressure *peak) {
    find_regions(stage->cache, stage->context, input);
    Function *function = function_share(input->arena, input);
    *peak = stage->cache->fixed;
    foreach_item (region, stage->cache->regions) {
        const Graph *graph = region->plans->graph;
        Order order = choose(stage, region->plans);
        Instr **instrs = function->blocks.items[region->block].instrs.items + region->begin;
        for (uint32_t at = 0; at < graph->count; at++)
            instrs[at] = graph->instrs[order.nodes[at]];
        *peak = pressure_max(*peak, peak_of(graph, &order));
    }
    return function;
}

Function *schedule_for_pressure(const PassContext *context, RegionCache *cache,
                                const Function *input, Pressure budget, Pressure *peak) {
    return apply_orders(&(Stage){context, cache, budget, 1}, input, order_for_pressure, peak);
}

Function *schedule_for_throughput(const PassContext *context, RegionCache *cache,
                                  const Function *input, Pressure budget, int waves,
                                  Pressure *peak) {
    return apply_orders(&(Stage){context, cache, budget, waves}, input, quickest_order, peak);
}
