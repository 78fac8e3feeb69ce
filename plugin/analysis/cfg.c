#include "analysis/cfg.h"

// Fills cfg->order with a reverse postorder of the reachable blocks, then the others. Returns the
// number of reachable ones.
static uint32_t order_blocks(Arena *arena, const Function *function, Cfg *cfg) {
    uint32_t count = function->blocks.count, depth = 0, finished = 0;
    uint32_t *stack = NEW(arena, uint32_t, count), *postorder = NEW(arena, uint32_t, count);
    uint32_t *visits = NEW(arena, uint32_t, count); // 1 + the successors tried so far
    stack[depth++] = 0;
    visits[0] = 1;
    while (depth) {
        uint32_t block = stack[depth - 1];
        const IdList *successors = &function->blocks.items[block].successors;
        if (visits[block] > successors->count) {
            postorder[finished++] = stack[--depth];
            continue;
        }
        // Last successor first, which keeps the result close to the layout.
        uint32_t next = successors->items[successors->count - visits[block]++];
        if (!visits[next]) {
            visits[next] = 1;
            stack[depth++] = next;
        }
    }
    for (uint32_t i = 0; i < finished; i++)
        cfg->order[i] = postorder[finished - 1 - i];
    for (uint32_t block = 0, next = finished; block < count; block++) {
        if (!visits[block])
            cfg->order[next++] = block;
    }
    for (uint32_t rank = 0; rank < count; rank++)
        cfg->blocks[cfg->order[rank]] = (BlockPlace){.rank = rank, .idom = NO_ID, .enter = NO_ID};
    return finished;
}

static uint32_t common_dominator(const BlockPlace *blocks, uint32_t a, uint32_t b) {
    while (a != b) {
        if (blocks[a].rank > blocks[b].rank)
            a = blocks[a].idom;
        else
            b = blocks[b].idom;
    }
    return a;
}

// Cooper, Harvey and Kennedy's iteration.
static void find_dominators(const Function *function, Cfg *cfg, uint32_t reachable) {
    BlockPlace *blocks = cfg->blocks;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = 1; rank < reachable; rank++) {
            uint32_t block = cfg->order[rank], idom = NO_ID;
            foreach_item (from, function->blocks.items[block].predecessors) {
                if (*from == 0 || blocks[*from].idom != NO_ID)
                    idom = idom == NO_ID ? *from : common_dominator(blocks, idom, *from);
            }
            changed |= blocks[block].idom != idom;
            blocks[block].idom = idom;
        }
    }
}

static void number_dominator_tree(Arena *arena, Cfg *cfg, uint32_t reachable) {
    BlockPlace *blocks = cfg->blocks;
    uint32_t *descendants = NEW(arena, uint32_t, reachable); // by rank
    for (uint32_t rank = reachable - 1; rank > 0; rank--)
        descendants[blocks[blocks[cfg->order[rank]].idom].rank] += descendants[rank] + 1;
    // `leave` grows as each child takes its range.
    blocks[0].enter = 0;
    blocks[0].leave = 1;
    for (uint32_t rank = 1; rank < reachable; rank++) {
        BlockPlace *block = &blocks[cfg->order[rank]], *parent = &blocks[block->idom];
        block->enter = parent->leave;
        block->leave = block->enter + 1;
        parent->leave += descendants[rank] + 1;
    }
}

// The outermost loop found so far around `loop`. `outer` holds shortcuts toward it.
static uint32_t outermost(uint32_t *outer, uint32_t loop) {
    while (outer[loop] != loop) {
        outer[loop] = outer[outer[loop]];
        loop = outer[loop];
    }
    return loop;
}

// Inner loops come first, and the walk up from a back edge passes each of them in one step.
static void fill_loops(Arena *arena, const Function *function, Cfg *cfg, uint32_t reachable) {
    BlockPlace *blocks = cfg->blocks;
    Loop *loops = cfg->loops.items;
    uint32_t *outer = NEW(arena, uint32_t, cfg->loops.count);
    IdList work = {0};
    for (uint32_t loop = cfg->loops.count - 1; loop > 0; loop--) {
        uint32_t header = loops[loop].header;
        blocks[header].loop = outer[loop] = loop;
        foreach_item (from, function->blocks.items[header].predecessors) {
            if (dominates(cfg, header, *from))
                PUSH(arena, work, *from);
        }
        while (work.count) {
            uint32_t block = work.items[--work.count], inner = outermost(outer, blocks[block].loop);
            if (inner == loop || blocks[block].rank >= reachable)
                continue;
            if (inner) {
                loops[inner].parent = outer[inner] = loop;
                block = loops[inner].header;
            } else {
                blocks[block].loop = loop;
            }
            foreach_item (from, function->blocks.items[block].predecessors)
                PUSH(arena, work, *from);
        }
    }
}

static void find_loops(Arena *arena, const Function *function, Cfg *cfg, uint32_t reachable) {
    PUSH(arena, cfg->loops, (Loop){.parent = NO_ID});
    for (uint32_t rank = 0; rank < reachable; rank++) {
        uint32_t block = cfg->order[rank];
        bool is_header = false;
        foreach_item (from, function->blocks.items[block].predecessors) {
            if (dominates(cfg, block, *from))
                is_header = true;
            else if (cfg->blocks[*from].rank > rank)
                cfg->regular = false;
        }
        if (is_header)
            PUSH(arena, cfg->loops, (Loop){.header = block});
    }
    fill_loops(arena, function, cfg, reachable);
    Loop *loops = cfg->loops.items;
    for (uint32_t loop = 1; loop < cfg->loops.count; loop++)
        loops[loop].depth = loops[loops[loop].parent].depth + 1;
}

// Each loop takes a range of its parent's when its header comes up.
static void make_loops_adjacent(Arena *arena, const Function *function, Cfg *cfg) {
    uint32_t count = function->blocks.count;
    Loop *loops = cfg->loops.items;
    uint32_t *sizes = NEW(arena, uint32_t, cfg->loops.count);
    for (uint32_t block = 0; block < count; block++)
        sizes[cfg->blocks[block].loop]++;
    for (uint32_t loop = cfg->loops.count - 1; loop > 0; loop--)
        sizes[loops[loop].parent] += sizes[loop];
    uint32_t *next = NEW(arena, uint32_t, cfg->loops.count);
    const uint32_t *before = DUPLICATE(arena, uint32_t, cfg->order, count);
    loops[0].last = count - 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t block = before[i], loop = cfg->blocks[block].loop;
        if (loop && loops[loop].header == block) {
            next[loop] = loops[loop].first = next[loops[loop].parent];
            loops[loop].last = next[loop] + sizes[loop] - 1;
            next[loops[loop].parent] += sizes[loop];
        }
        cfg->blocks[block].rank = next[loop];
        cfg->order[next[loop]++] = block;
    }
}

Cfg *analyse_cfg(Arena *arena, const Function *function) {
    Cfg *cfg = NEW(arena, Cfg, 1);
    cfg->order = NEW(arena, uint32_t, function->blocks.count);
    cfg->blocks = NEW(arena, BlockPlace, function->blocks.count);
    uint32_t reachable = order_blocks(arena, function, cfg);
    cfg->regular = reachable == function->blocks.count;
    find_dominators(function, cfg, reachable);
    number_dominator_tree(arena, cfg, reachable);
    find_loops(arena, function, cfg, reachable);
    make_loops_adjacent(arena, function, cfg);
    return cfg;
}

const Loop *loop_between(const Cfg *cfg, uint32_t inside, uint32_t outside) {
    const Loop *found = NULL;
    for (const Loop *loop = loop_of(cfg, inside); !loop_contains(cfg, loop, outside);
         loop = &cfg->loops.items[loop->parent])
        found = loop;
    return found;
}
