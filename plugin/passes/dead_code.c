#include "passes/dead_code.h"

#include "analysis/liveness.h"

static bool is_unread(const LiveWalk *walk, const Instr *instr) {
    if (!(instr->flags & INSTR_REPEATABLE))
        return false;
    foreach_def (def, instr) {
        if (walk->lanes[def->reg] & def->effective)
            return false;
    }
    return true;
}

// Returns whether a block has stopped reading something, so that more may have died further up.
static bool sweep_unread(Arena *scratch, Function *function, const Cfg *cfg) {
    ArenaMark mark = arena_mark(scratch);
    LiveWalk walk = live_walk_new(scratch, function, *function->liveness);
    bool again = false;
    for (uint32_t rank = function->blocks.count; rank--;) {
        Block *block = &function->blocks.items[cfg->order[rank]];
        Instr **instrs = block->instrs.items;
        uint32_t first = block->instrs.count;
        live_walk_enter(&walk, cfg->order[rank]);
        for (uint32_t at = block->instrs.count; at--;) {
            if (is_unread(&walk, instrs[at]))
                continue;
            live_walk_step(&walk, instrs[at]);
            instrs[--first] = instrs[at];
        }
        if (!first)
            continue;
        block->instrs.items += first;
        block->instrs.count -= first;
        block->instrs.capacity -= first;
        again |= live_walk_catch_up(&walk);
    }
    arena_release(scratch, mark);
    return again;
}

void remove_dead_code(Arena *scratch, Function *function, const Cfg *cfg) {
    do
        remember_liveness(scratch, function);
    while (sweep_unread(scratch, function, cfg));
}
