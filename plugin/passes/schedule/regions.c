#include "passes/schedule/regions.h"

#include <string.h>

// Past this many times the function's size, the graphs of older versions are dropped.
enum { MOST_VERSIONS_KEPT = 4 };

static uint64_t key_of(const LiveWalk *walk, Instr *const *instrs, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        hash = mix_hash(hash, (uintptr_t)instrs[i]);
        foreach_operand (operand, instrs[i])
            hash = mix_hash(hash, walk->lanes[operand->reg]);
    }
    return hash | 1;
}

static RegionPlans *new_plans(RegionCache *cache, Arena *scratch, Graph *graph) {
    Arena *arena = &cache->arena;
    RegionPlans *plans = NEW(arena, RegionPlans, 1);
    plans->graph = graph;
    uint32_t *nodes = NEW(arena, uint32_t, graph->count);
    for (uint32_t node = 0; node < graph->count; node++) {
        nodes[node] = node;
        plans->hand_scheduled |= (graph->instrs[node]->flags & INSTR_HAND_SCHEDULED) != 0;
    }
    PUSH(arena, plans->attempts, measure_order(scratch, graph, nodes));
    cache->nodes += graph->count;
    return plans;
}

typedef struct {
    RegionCache *cache;
    Arena *scratch;
    LiveWalk walk;
    GraphBuilder *builder;
} Finder;

static RegionPlans *plans_for(Finder *finder, Instr **instrs, uint32_t count) {
    RegionCache *cache = finder->cache;
    uint64_t key = key_of(&finder->walk, instrs, count);
    RegionPlans *plans = map_get(&cache->plans, key);
    if (plans && plans->graph->count == count &&
        !memcmp((void *)plans->graph->instrs, (void *)instrs, count * sizeof *instrs)) {
        RegionEnd end = region_end(&finder->walk);
        while (count--)
            live_walk_step(&finder->walk, instrs[count]);
        set_graph_ends(plans->graph, region_end(&finder->walk), end);
        return plans;
    }
    Graph *graph = build_graph(&cache->arena, finder->builder, &finder->walk, instrs, count);
    plans = new_plans(cache, finder->scratch, graph);
    map_put(&cache->arena, &cache->plans, key, plans);
    return plans;
}

static void find_in_block(Finder *finder, uint32_t block) {
    RegionCache *cache = finder->cache;
    Instr **instrs = cache->function->blocks.items[block].instrs.items;
    live_walk_enter(&finder->walk, block);
    for (uint32_t end = cache->function->blocks.items[block].instrs.count; end;) {
        uint32_t begin = end;
        while (begin && !(instrs[begin - 1]->flags & INSTR_WALL))
            begin--;
        if (end - begin < 2) {
            cache->fixed = pressure_max(cache->fixed, live_walk_step(&finder->walk, instrs[--end]));
            continue;
        }
        RegionPlans *plans = plans_for(finder, instrs + begin, end - begin);
        PUSH(&cache->arena, cache->regions, (Region){block, begin, plans});
        end = begin;
    }
}

void find_regions(RegionCache *cache, const PassContext *context, const Function *function) {
    bool keeps = context->options->region_cache;
    if (keeps && cache->function == function)
        return;
    if (!keeps || cache->nodes > (uint64_t)MOST_VERSIONS_KEPT * function_instr_count(function)) {
        arena_release(&cache->arena, (ArenaMark){0});
        *cache = (RegionCache){.arena = cache->arena};
    }
    cache->function = function;
    cache->regions.count = 0;
    cache->fixed = (Pressure){0};
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Finder finder = {cache, scratch,
                     live_walk_new(scratch, function, analyse_liveness(scratch, function)),
                     graph_builder_new(scratch, function)};
    for (uint32_t block = function->blocks.count; block--;)
        find_in_block(&finder, block);
    arena_release(scratch, mark);
}
