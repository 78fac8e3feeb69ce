#include "passes/schedule.h"

#include "passes/schedule/hide_latency.h"
#include "passes/schedule/least_order.h"

#include <string.h>

#define PASS "spillway-schedule"

// The model is too coarse to trust with less.
#define LEAST_CYCLE_GAIN 0.02

typedef struct {
    uint32_t block, begin, end;
    Graph *graph;
    Order first;       // as it was found
    OrderSearch least; // never worse than `first`
    int64_t first_cycles;
    bool hand_scheduled;
} Region;

struct Scheduler {
    Arena *arena;
    PassContext context;
    LIST(Region) regions; // last first
    Pressure fixed;       // the peak outside all regions
};

static void record_region(Scheduler *scheduler, GraphBuilder *builder, LiveWalk *walk,
                          Region region) {
    Arena *arena = scheduler->arena;
    Instr **instrs = walk->function->blocks.items[region.block].instrs.items + region.begin;
    uint32_t count = region.end - region.begin;
    region.graph = build_graph(builder, walk, instrs, count);
    region.first.nodes = NEW(arena, uint32_t, count);
    for (uint32_t node = 0; node < count; node++) {
        region.first.nodes[node] = node;
        region.hand_scheduled |= (instrs[node]->flags & INSTR_HAND_SCHEDULED) != 0;
    }
    region.first.peak = order_pressure(arena, region.graph, region.first.nodes, NULL);
    region.least.best.nodes = DUPLICATE(arena, uint32_t, region.first.nodes, count);
    region.least.best.peak = region.first.peak;
    PUSH(arena, scheduler->regions, region);
}

Scheduler *scheduler_new(Arena *arena, const PassContext *context, const Function *function) {
    Scheduler *scheduler = NEW(arena, Scheduler, 1);
    scheduler->arena = arena;
    scheduler->context = *context;
    GraphBuilder *builder = graph_builder_new(arena, function);
    LiveWalk walk = live_walk_new(arena, function, analyse_liveness(arena, function));
    for (uint32_t block = function->blocks.count; block--;) {
        Instr **instrs = function->blocks.items[block].instrs.items;
        live_walk_enter(&walk, block);
        for (uint32_t end = function->blocks.items[block].instrs.count; end;) {
            uint32_t begin = end;
            while (begin && !(instrs[begin - 1]->flags & INSTR_WALL))
                begin--;
            if (end - begin < 2) {
                Pressure here = live_walk_step(&walk, instrs[--end]);
                scheduler->fixed = pressure_max(scheduler->fixed, here);
                continue;
            }
            record_region(scheduler, builder, &walk,
                          (Region){.block = block, .begin = begin, .end = end});
            end = begin;
        }
    }
    return scheduler;
}

static void apply_order(Function *function, const Region *region, const uint32_t *order) {
    Instr **instrs = function->blocks.items[region->block].instrs.items + region->begin;
    for (uint32_t at = 0; at < region->graph->count; at++)
        instrs[at] = region->graph->instrs[order[at]];
}

// An order that is no lower where the region overflows is reverted, by never being taken.
static const Order *order_for_pressure(Scheduler *scheduler, Region *region, Pressure budget) {
    if (region->hand_scheduled || fits(region->first.peak, budget))
        return &region->first;
    find_least_order(scheduler->context.scratch, region->graph, budget, &region->least);
    bool lower = shortfall(region->least.best.peak, budget) < shortfall(region->first.peak, budget);
    return lower ? &region->least.best : &region->first;
}

Pressure schedule_for_pressure(Scheduler *scheduler, Function *function, Pressure budget) {
    Pressure peak = scheduler->fixed;
    foreach_item (region, scheduler->regions) {
        const Order *order = order_for_pressure(scheduler, region, budget);
        apply_order(function, region, order->nodes);
        peak = pressure_max(peak, order->peak);
    }
    return peak;
}

static Pressure speed_up_region(Scheduler *scheduler, Function *function, Region *region,
                                Pressure budget) {
    Arena *scratch = scheduler->context.scratch;
    const Target *target = scheduler->context.target;
    const Graph *graph = region->graph;
    const Order *base = order_for_pressure(scheduler, region, budget);
    Order best = *base;
    if (!region->hand_scheduled) {
        if (base == &region->first && !region->first_cycles)
            region->first_cycles = order_cycles(scratch, graph, target, base->nodes);
        double to_beat = base == &region->first
                             ? (double)region->first_cycles * (1 - LEAST_CYCLE_GAIN)
                             : (double)order_cycles(scratch, graph, target, base->nodes);
        Pressure room = pressure_max(budget, base->peak);
        Order quick = {.nodes = NEW(scratch, uint32_t, graph->count)};
        hide_latency(scratch, graph, target, budget, base->nodes, quick.nodes);
        quick.peak = order_pressure(scratch, graph, quick.nodes, NULL);
        if (fits(quick.peak, room) &&
            (double)order_cycles(scratch, graph, target, quick.nodes) < to_beat)
            best = quick;
    }
    apply_order(function, region, best.nodes);
    return best.peak;
}

Pressure schedule_for_latency(Scheduler *scheduler, Function *function, Pressure budget) {
    Pressure peak = scheduler->fixed;
    foreach_item (region, scheduler->regions) {
        ArenaMark mark = arena_mark(scheduler->context.scratch);
        peak = pressure_max(peak, speed_up_region(scheduler, function, region, budget));
        arena_release(scheduler->context.scratch, mark);
    }
    return peak;
}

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

static void remark_on_overflow(const PassContext *context, const Region *region, Pressure budget) {
    const Graph *graph = region->graph;
    const SourceLoc *loc = first_loc(graph->instrs, graph->count);
    Pressure ends = pressure_at_ends(graph);
    foreach_file (file) {
        int peak = region->first.peak.regs[file];
        if (peak <= MAX(budget.regs[file], ends.regs[file]))
            continue;
        remark(context->remarks, REMARK_MISSED, PASS,
               region->hand_scheduled ? "HandScheduled" : "OverBudget", loc,
               "a region of {Instructions:d} instructions needs {Peak:d} {File:s}s, over the "
               "budget of {Budget:d}: {Reason:s}",
               (int)graph->count, peak, file_name(file), budget.regs[file],
               region->hand_scheduled ? "its author has scheduled it by hand"
                                      : "no order that was tried needs fewer");
    }
}

void remark_on_overflows(const Scheduler *scheduler, Remarks *remarks, Pressure budget) {
    PassContext context = scheduler->context;
    context.remarks = remarks;
    for (uint32_t i = scheduler->regions.count; remarks && i--;) {
        Region region = scheduler->regions.items[i];
        if (shortfall(region.least.best.peak, budget) < shortfall(region.first.peak, budget))
            region.first = region.least.best;
        remark_on_overflow(&context, &region, budget);
    }
}

// Regions lie between the same walls in both versions, but sink may have made one too short to be
// recorded. Any instruction that stayed in its region finds the older one.
static const Region *same_region(const Region **by_origin, const Region *region) {
    for (uint32_t node = 0; node < region->graph->count; node++) {
        const Instr *instr = region->graph->instrs[node];
        if (!instr->displaced && instr->origin != NO_ID)
            return by_origin[instr->origin];
    }
    return NULL;
}

void remark_on_schedule(const PassContext *context, const Function *before, const Function *after) {
    if (!context->remarks)
        return;
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Scheduler *old = scheduler_new(scratch, context, before);
    const Scheduler *new = scheduler_new(scratch, context, after);
    const Region **by_origin = NEW(scratch, const Region *, function_instr_count(before));
    foreach_item (region, old->regions) {
        for (uint32_t node = 0; node < region->graph->count; node++)
            by_origin[region->graph->instrs[node]->origin] = region;
    }
    for (uint32_t i = new->regions.count; i--;) {
        const Region *now = &new->regions.items[i], *was = same_region(by_origin, now);
        if (!was || keeps_first_order(now->graph->instrs, now->graph->count))
            continue;
        const int *from = was->first.peak.regs, *to = now->first.peak.regs;
        remark(context->remarks, REMARK_PASSED, PASS, "Reordered",
               first_loc(was->graph->instrs, was->graph->count),
               "reordered a region of {Instructions:d} instructions: peak VGPRs {VGPRsBefore:d} -> "
               "{VGPRs:d}, SGPRs {SGPRsBefore:d} -> {SGPRs:d}, modelled cycles of one wave "
               "{CyclesBefore:d} -> {Cycles:d}",
               (int)now->graph->count, from[FILE_VGPR], to[FILE_VGPR], from[FILE_SGPR],
               to[FILE_SGPR],
               (int)order_cycles(scratch, was->graph, context->target, was->first.nodes),
               (int)order_cycles(scratch, now->graph, context->target, now->first.nodes));
    }
    arena_release(scratch, mark);
}
