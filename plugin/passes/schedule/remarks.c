#include "passes/schedule.h"
#include "passes/schedule/clock.h"

#define PASS (pass_table[PASS_SCHEDULE].remark_name)

static bool keeps_first_order(Instr *const *instrs, uint32_t count) {
    uint32_t last = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (instrs[i]->displaced || instrs[i]->origin == NO_ID)
            continue;
        if (instrs[i]->origin < last)
            return false;
        last = instrs[i]->origin;
    }
    return true;
}

bool is_reordered(const Function *function) {
    foreach_block (block, function) {
        if (!keeps_first_order(block->instrs.items, block->instrs.count))
            return true;
    }
    return false;
}

static void remark_on_overflow(const PassContext *context, RegionCache *cache, RegionPlans *plans,
                               Pressure budget) {
    const Graph *graph = plans->graph;
    Order least = plans->hand_scheduled ? plans->attempts.items[0]
                                        : find_least_order(&cache->arena, context->scratch, graph,
                                                           budget, &plans->attempts);
    Pressure peak = peak_of(graph, &least), ends = pressure_at_ends(graph);
    foreach_file (file) {
        if (peak.regs[file] <= MAX(budget.regs[file], ends.regs[file]))
            continue;
        remark(context->remarks, REMARK_MISSED, PASS,
               plans->hand_scheduled ? "HandScheduled" : "OverBudget",
               first_loc(graph->instrs, graph->count),
               "a region of {Instructions:d} instructions needs {Peak:d} {File:s}s, over the "
               "budget of {Budget:d}: {Reason:s}",
               (int)graph->count, peak.regs[file], file_name(file), budget.regs[file],
               plans->hand_scheduled ? "its author has scheduled it by hand"
                                     : "no order that was tried needs fewer");
    }
}

void remark_on_overflows(const PassContext *context, RegionCache *cache, const Function *input,
                         Pressure budget) {
    find_regions(cache, context, input);
    for (uint32_t i = cache->regions.count; i--;)
        remark_on_overflow(context, cache, cache->regions.items[i].plans, budget);
}

// Regions lie between the same walls in both versions, but sink may have made one too short to be
// recorded. Any instruction that stayed in its region finds the older one.
static const RegionPlans *same_region(const RegionPlans **by_origin, const Graph *graph) {
    for (uint32_t node = 0; node < graph->count; node++) {
        const Instr *instr = graph->instrs[node];
        if (!instr->displaced && instr->origin != NO_ID)
            return by_origin[instr->origin];
    }
    return NULL;
}

static int cycles_alone(const PassContext *context, const Function *function,
                        const RegionPlans *plans) {
    return (int)time_order(context, function, plans->graph, plans->attempts.items[0].nodes).alone;
}

void remark_on_schedule(const PassContext *context, const Function *before, const Function *after) {
    RegionCache old = {0}, new = {0};
    find_regions(&old, context, before);
    find_regions(&new, context, after);
    const RegionPlans **by_origin =
        NEW(&old.arena, const RegionPlans *, function_instr_count(before));
    foreach_item (region, old.regions) {
        for (uint32_t node = 0; node < region->plans->graph->count; node++)
            by_origin[region->plans->graph->instrs[node]->origin] = region->plans;
    }
    for (uint32_t i = new.regions.count; i--;) {
        const RegionPlans *now = new.regions.items[i].plans;
        const RegionPlans *was = same_region(by_origin, now->graph);
        if (!was || keeps_first_order(now->graph->instrs, now->graph->count))
            continue;
        Pressure from = peak_of(was->graph, was->attempts.items);
        Pressure to = peak_of(now->graph, now->attempts.items);
        remark(context->remarks, REMARK_PASSED, PASS, "Reordered",
               first_loc(was->graph->instrs, was->graph->count),
               "reordered a region of {Instructions:d} instructions: peak VGPRs {VGPRsBefore:d} -> "
               "{VGPRs:d}, SGPRs {SGPRsBefore:d} -> {SGPRs:d}, modelled cycles of one wave "
               "{CyclesBefore:d} -> {Cycles:d}",
               (int)now->graph->count, from.regs[FILE_VGPR], to.regs[FILE_VGPR],
               from.regs[FILE_SGPR], to.regs[FILE_SGPR], cycles_alone(context, before, was),
               cycles_alone(context, after, now));
    }
    arena_free(&old.arena);
    arena_free(&new.arena);
}
