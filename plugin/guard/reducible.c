// LLVM's late passes can leave a loop with a second entry. The cost model knows only loops with
// one, so such an edge is led to the loop's head, and the first trip counts in full.
#include "guard/guard.h"

enum { MOST_REDIRECTIONS = 32 };

// Marks what `start` reaches, or is reached from, within a range of ranks.
static void mark_reached(Arena *arena, const Function *graph, const Cfg *cfg, uint32_t start,
                         bool backward, const Loop *range, bool *reached) {
    IdList work = {0};
    PUSH(arena, work, start);
    reached[start] = true;
    while (work.count) {
        const Block *block = &graph->blocks.items[work.items[--work.count]];
        foreach_item (next, *(backward ? &block->predecessors : &block->successors)) {
            if (!reached[*next] && loop_contains(cfg, range, *next))
                PUSH(arena, work, *next);
            reached[*next] |= loop_contains(cfg, range, *next);
        }
    }
}

static void redirect_entries(Arena *arena, Function *graph, const Cfg *cfg, uint32_t latch,
                             uint32_t head) {
    uint32_t count = graph->blocks.count;
    bool *behind = NEW(arena, bool, count), *ahead = NEW(arena, bool, count);
    Loop range = {.first = cfg->blocks[head].rank, .last = count - 1};
    mark_reached(arena, graph, cfg, head, false, &range, behind);
    mark_reached(arena, graph, cfg, latch, true, &range, ahead);
    foreach_block (block, graph)
        block->predecessors.count = 0;
    for (uint32_t id = 0; id < count; id++) {
        foreach_item (next, graph->blocks.items[id].successors) {
            *next = !(behind[id] && ahead[id]) && behind[*next] && ahead[*next] ? head : *next;
            PUSH(graph->arena, graph->blocks.items[*next].predecessors, id);
        }
    }
}

// Returns false if no edge goes back to a block that does not dominate it.
static bool redirect_one_loop(Arena *arena, Function *graph, const Cfg *cfg) {
    for (uint32_t id = 0; id < graph->blocks.count; id++) {
        foreach_item (next, graph->blocks.items[id].successors) {
            if (cfg->blocks[*next].rank < cfg->blocks[id].rank && !dominates(cfg, *next, id)) {
                redirect_entries(arena, graph, cfg, id, *next);
                return true;
            }
        }
    }
    return false;
}

const Cfg *make_reducible(Arena *arena, Function *graph) {
    const Cfg *cfg = analyse_cfg(arena, graph);
    for (int i = 0; !cfg->regular && i < MOST_REDIRECTIONS && redirect_one_loop(arena, graph, cfg);
         i++)
        cfg = analyse_cfg(arena, graph);
    return cfg->regular ? cfg : NULL;
}
