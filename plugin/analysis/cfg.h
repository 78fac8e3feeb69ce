// The order, dominators and loops of a function's blocks. No pass changes them.
#ifndef SPILLWAY_ANALYSIS_CFG_H
#define SPILLWAY_ANALYSIS_CFG_H

#include "ir/ir.h"

// Loop 0 stands for the whole function. A loop's number is larger than its parent's.
typedef struct {
    uint32_t header, parent, depth;
    uint32_t first, last; // ranks of its first and last block
} Loop;

typedef struct {
    uint32_t rank;         // its place in Cfg.order
    uint32_t idom;         // NO_ID for the entry and for unreachable blocks
    uint32_t enter, leave; // its subtree of the dominator tree, in preorder
    uint32_t loop;         // the innermost
} BlockPlace;

typedef struct {
    // Every edge but a back edge goes forward, and each loop's blocks are adjacent.
    uint32_t *order;
    BlockPlace *blocks;
    LIST(Loop) loops;
    bool regular; // reducible, and with no unreachable block; the order means little otherwise
} Cfg;

Cfg *analyse_cfg(Arena *arena, const Function *function);

static inline bool dominates(const Cfg *cfg, uint32_t a, uint32_t b) {
    return cfg->blocks[a].enter <= cfg->blocks[b].enter &&
           cfg->blocks[b].enter < cfg->blocks[a].leave;
}

static inline const Loop *loop_of(const Cfg *cfg, uint32_t block) {
    return &cfg->loops.items[cfg->blocks[block].loop];
}

static inline bool loop_contains(const Cfg *cfg, const Loop *loop, uint32_t block) {
    return loop->first <= cfg->blocks[block].rank && cfg->blocks[block].rank <= loop->last;
}

// The outermost loop around `inside` that does not hold `outside`, or NULL.
const Loop *loop_between(const Cfg *cfg, uint32_t inside, uint32_t outside);

#endif
