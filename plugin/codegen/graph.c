#include "codegen/graph.h"

Function *lower_graph(Arena *arena, MachineFn *source, uint32_t **numbers) {
    MachineFnInfo info = bridge_describe_function(source);
    size_t length;
    const char *name = LLVMGetValueName2(info.ir, &length);
    Function *function = function_new(arena, arena_string(arena, name, length));
    *numbers = NEW(arena, uint32_t, info.block_numbers);
    foreach_machine_block (block, source)
        (*numbers)[bridge_block_number(block)] = add_block(function, 1);
    foreach_machine_block (block, source) {
        MachineBlock *next;
        for (unsigned i = 0; (next = bridge_successor(block, i)); i++)
            add_edge(function, (*numbers)[bridge_block_number(block)],
                     (*numbers)[bridge_block_number(next)]);
    }
    return function;
}

// A larger bound says more about the counter's type than about the loop.
enum { LARGEST_BOUND = 1023 };
// A loop that the back end has made is a waterfall or a retry, and seldom comes round.
enum { LARGEST_RETRY = 3, RETRY_TRIPS = 2 };

static void count_trips(Arena *scratch, Function *graph, const Cfg *cfg, const LoopTrips *trips) {
    bool *identified = NEW(scratch, bool, cfg->loops.count);
    identified[0] = true;
    for (uint32_t rank = 0; rank < graph->blocks.count; rank++) {
        uint32_t block = cfg->order[rank], above = cfg->blocks[block].idom;
        const LoopTrips *own = &trips[block];
        // Of the blocks that were split from one header, the first stands for it.
        if (!own->header || identified[cfg->blocks[block].loop] ||
            (above != NO_ID && trips[above].header == own->header))
            continue;
        identified[cfg->blocks[block].loop] = true;
        graph->blocks.items[loop_of(cfg, block)->header].trips = own->exact ? own->exact
                                                                 : own->most <= LARGEST_BOUND
                                                                     ? own->most
                                                                     : 0;
    }
    foreach_item (loop, cfg->loops) {
        if (!identified[loop - cfg->loops.items] && loop->last - loop->first < LARGEST_RETRY)
            graph->blocks.items[loop->header].trips = RETRY_TRIPS;
    }
}

void lower_weights(Function *graph, const Cfg *cfg, MachineFn *source, const TripCounts *counts) {
    Arena scratch = {0};
    unsigned numbers = bridge_describe_function(source).block_numbers;
    double *frequencies = NEW(&scratch, double, numbers), *entries = NEW(&scratch, double, numbers);
    LoopTrips *trips = NEW(&scratch, LoopTrips, graph->blocks.count);
    bridge_block_frequencies(source, frequencies, entries);
    uint32_t id = 0;
    foreach_machine_block (block, source) {
        trips[id] = counts ? bridge_trips_of(counts, block) : (LoopTrips){0};
        graph->blocks.items[id++].frequency = frequencies[bridge_block_number(block)];
    }
    id = 0;
    foreach_machine_block (block, source) {
        uint32_t above = cfg->blocks[id].idom;
        double chances = above == NO_ID ? 0 : graph->blocks.items[above].frequency;
        graph->blocks.items[id++].bypassed =
            chances > 0 ? MAX(1 - entries[bridge_block_number(block)] / chances, 0.0) : 0;
    }
    if (counts)
        count_trips(&scratch, graph, cfg, trips);
    arena_free(&scratch);
}
