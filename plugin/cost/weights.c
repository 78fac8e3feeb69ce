#include "cost/weights.h"

// Keeps products of deep nests finite.
#define MOST_FREQUENT 1e30

// Nothing tells the share where frequencies are not given.
static double share_of(double part, double whole) {
    return whole > 0 ? MIN(part / whole, 1.0) : 1;
}

Weights weigh_blocks(Arena *arena, const Function *function, const Cfg *cfg) {
    const Block *blocks = function->blocks.items;
    const Loop *loops = cfg->loops.items;
    Weights weights = {NEW(arena, double, function->blocks.count),
                       NEW(arena, double, cfg->loops.count), NEW(arena, double, cfg->loops.count)};
    double *entries = NEW(arena, double, cfg->loops.count);
    weights.entered[0] = weights.trips[0] = entries[0] = 1;
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        const Loop *loop = loop_of(cfg, id);
        weights.chance[id] =
            share_of(blocks[id].frequency, loop->depth ? blocks[loop->header].frequency : 1);
    }
    for (uint32_t id = 1; id < cfg->loops.count; id++) {
        const Block *header = &blocks[loops[id].header];
        uint32_t parent = loops[id].parent, from = cfg->blocks[loops[id].header].idom;
        // It may follow straight on another loop, which is left as often as it is entered.
        const Loop *earlier = from == NO_ID ? NULL : loop_between(cfg, from, loops[id].header);
        entries[id] = earlier         ? entries[earlier - loops]
                      : from == NO_ID ? 1
                                      : blocks[from].frequency * (1 - header->bypassed);
        weights.entered[id] =
            share_of(entries[id], parent ? blocks[loops[parent].header].frequency : 1);
        weights.trips[id] = header->trips     ? header->trips
                            : entries[id] > 0 ? MAX(MIN(header->frequency / entries[id], 1e9), 1.0)
                                              : 1;
    }
    return weights;
}

void apply_trip_counts(Arena *scratch, Function *function, const Cfg *cfg) {
    bool any = false;
    foreach_block (block, function)
        any |= block->trips != 0;
    if (!any)
        return;
    ArenaMark mark = arena_mark(scratch);
    Weights weights = weigh_blocks(scratch, function, cfg);
    double *headers = NEW(scratch, double, cfg->loops.count);
    headers[0] = 1;
    for (uint32_t id = 1; id < cfg->loops.count; id++) {
        double entries = headers[cfg->loops.items[id].parent] * weights.entered[id];
        headers[id] = MIN(entries * weights.trips[id], MOST_FREQUENT);
    }
    for (uint32_t id = 0; id < function->blocks.count; id++)
        function->blocks.items[id].frequency = headers[cfg->blocks[id].loop] * weights.chance[id];
    arena_release(scratch, mark);
}
