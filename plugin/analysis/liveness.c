#include "analysis/liveness.h"

#include "analysis/heap.h"

#define EVEN_WORDS ((Lanes)0x3333333333333333)

// What one block does to one register. A register's entries form a chain, last block first.
typedef struct {
    Lanes exposed; // read before any write
    Lanes written;
    uint32_t block, next;
} BlockEffect;

typedef struct {
    Lanes written, in, out;
    uint32_t bundle; // 1 + the bundle that the rest is about
    bool waiting;    // in Solver.work
} BlockState;

typedef struct {
    Lanes in, out;
    uint32_t block, bundle;
} Finding;

typedef struct {
    Arena *arena;
    const Function *function;
    LIST(BlockEffect) effects; // entry 0 ends every chain
    uint32_t *chains;          // by register
    bool *exposed;             // by register
    BlockState *states;
    LIST(BundleSlot) slots;
    uint32_t bundle; // the one being filled
    IdList touched;
    Heap work;
    LIST(Finding) findings;
} Solver;

static BlockEffect *effect_of(Solver *solver, uint32_t reg, uint32_t block) {
    uint32_t head = solver->chains[reg];
    if (!head || solver->effects.items[head].block != block) {
        solver->chains[reg] = solver->effects.count;
        PUSH(solver->arena, solver->effects, (BlockEffect){.block = block, .next = head});
    }
    return &solver->effects.items[solver->chains[reg]];
}

static void gather_effects(Solver *solver) {
    const Function *function = solver->function;
    foreach_block (block, function) {
        uint32_t id = block_id(function, block);
        foreach_instr (instr, block) {
            foreach_use (use, instr) {
                BlockEffect *effect = effect_of(solver, use->reg, id);
                effect->exposed |= use->effective & ~effect->written;
                solver->exposed[use->reg] |= effect->exposed != 0;
            }
            foreach_def (def, instr)
                effect_of(solver, def->reg, id)->written |= def->effective;
        }
    }
}

static BlockState *state_of(Solver *solver, uint32_t block) {
    BlockState *state = &solver->states[block];
    if (state->bundle != solver->bundle + 1) {
        *state = (BlockState){.bundle = solver->bundle + 1};
        PUSH(solver->arena, solver->touched, block);
    }
    return state;
}

static void add_live_in(Solver *solver, BlockState *state, Lanes lanes) {
    if (lanes & ~state->in && !state->waiting) {
        heap_push(solver->arena, &solver->work, 0, (uint32_t)(state - solver->states));
        state->waiting = true;
    }
    state->in |= lanes;
}

static void add_to_bundle(Solver *solver, uint32_t reg) {
    const Reg *info = &solver->function->regs.items[reg];
    uint32_t shift = 2 * (solver->slots.count % MAX_WORDS);
    for (int word = reg_width(info); word; word--)
        PUSH(solver->arena, solver->slots, (BundleSlot){info->lanes << shift, reg, shift});
    for (uint32_t at = solver->chains[reg]; at; at = solver->effects.items[at].next) {
        const BlockEffect *effect = &solver->effects.items[at];
        BlockState *state = state_of(solver, effect->block);
        state->written |= effect->written << shift;
        add_live_in(solver, state, effect->exposed << shift);
    }
}

// in = exposed | (out & ~written), out = the union of the successors' in. Solving one bundle at a
// time visits only the blocks where it is live, the last one first.
static void solve_bundle(Solver *solver) {
    Arena *arena = solver->arena;
    for (uint32_t block; (block = heap_pop(&solver->work)) != NO_ID;) {
        solver->states[block].waiting = false;
        Lanes in = solver->states[block].in;
        foreach_item (from, solver->function->blocks.items[block].predecessors) {
            BlockState *state = state_of(solver, *from);
            state->out |= in;
            add_live_in(solver, state, in & ~state->written);
        }
    }
    foreach_item (block, solver->touched) {
        const BlockState *state = &solver->states[*block];
        PUSH(arena, solver->findings, (Finding){state->in, state->out, *block, solver->bundle});
    }
    solver->touched.count = 0;
    solver->bundle++;
    while (solver->slots.count < solver->bundle * MAX_WORDS)
        PUSH(arena, solver->slots, (BundleSlot){0});
}

// The lists lie side by side in the order of the blocks, which is how walks read them.
static Liveness list_findings(Arena *kept, const Solver *solver) {
    uint32_t blocks = solver->function->blocks.count;
    Liveness liveness = {NEW(kept, LiveList, blocks), NEW(kept, LiveList, blocks),
                         DUPLICATE(kept, BundleSlot, solver->slots.items, solver->slots.count)};
    foreach_item (found, solver->findings) {
        liveness.in[found->block].capacity += found->in != 0;
        liveness.out[found->block].capacity += found->out != 0;
    }
    for (uint32_t block = 0; block < blocks; block++) {
        liveness.in[block].items = NEW(kept, LiveBundle, liveness.in[block].capacity);
        liveness.out[block].items = NEW(kept, LiveBundle, liveness.out[block].capacity);
    }
    foreach_item (found, solver->findings) {
        if (found->in)
            PUSH(kept, liveness.in[found->block], (LiveBundle){found->in, found->bundle});
        if (found->out)
            PUSH(kept, liveness.out[found->block], (LiveBundle){found->out, found->bundle});
    }
    return liveness;
}

// Only the result comes from `kept`.
static Liveness solve(Arena *kept, Arena *scratch, const Function *function) {
    uint32_t blocks = function->blocks.count, regs = function->regs.count;
    Solver solver = {.arena = scratch,
                     .function = function,
                     .chains = NEW(scratch, uint32_t, regs),
                     .exposed = NEW(scratch, bool, regs),
                     .states = NEW(scratch, BlockState, blocks)};
    PUSH(scratch, solver.effects, (BlockEffect){0});
    gather_effects(&solver);
    for (uint32_t reg = 0; reg < regs; reg++) {
        const Reg *info = &function->regs.items[reg];
        if (!solver.exposed[reg] || info->flags & REG_RESERVED)
            continue;
        if (solver.slots.count + (uint32_t)reg_width(info) > (solver.bundle + 1) * MAX_WORDS)
            solve_bundle(&solver);
        add_to_bundle(&solver, reg);
    }
    solve_bundle(&solver);
    return list_findings(kept, &solver);
}

Liveness analyse_liveness(Arena *arena, const Function *function) {
    return function->liveness ? *function->liveness : solve(arena, arena, function);
}

void remember_liveness(Arena *scratch, Function *function) {
    ArenaMark mark = arena_mark(scratch);
    Liveness liveness = solve(function->arena, scratch, function);
    function->liveness = DUPLICATE(function->arena, Liveness, &liveness, 1);
    arena_release(scratch, mark);
}

static const BundleSlot *lowest_slot(const BundleSlot *slots, uint32_t bundle, Lanes lanes) {
    return &slots[(size_t)bundle * MAX_WORDS + __builtin_ctzll(lanes) / 2];
}

LiveCursor live_cursor(const Liveness *liveness, const LiveList *list) {
    return (LiveCursor){.slots = liveness->slots, .next = list->items, .left = list->count};
}

bool next_live(LiveCursor *cursor) {
    if (!cursor->left)
        return false;
    Lanes rest = cursor->next->lanes & ~cursor->seen;
    const BundleSlot *slot = lowest_slot(cursor->slots, cursor->next->bundle, rest);
    cursor->live = (LiveReg){(rest & slot->lanes) >> slot->shift, slot->reg};
    cursor->seen |= slot->lanes;
    if (!(rest & ~slot->lanes)) {
        cursor->next++;
        cursor->left--;
        cursor->seen = 0;
    }
    return true;
}

static inline void set_live(LiveWalk *walk, uint32_t reg, Lanes lanes) {
    Lanes before = walk->lanes[reg];
    if (lanes == before)
        return;
    const Reg *info = &walk->function->regs.items[reg];
    if (info->flags & REG_RESERVED)
        return;
    walk->lanes[reg] = lanes;
    if (info->file == FILE_NONE)
        return;
    if (info->lanes == lanes_of_words(1) && info->align < 2) {
        walk->pressure.regs[info->file] += !before - !lanes;
        return;
    }
    int change = count_words(lanes) - count_words(before);
    if (is_half(info)) {
        int words = (walk->halves + 1) / 2;
        walk->halves += change;
        change = (walk->halves + 1) / 2 - words;
    }
    walk->pressure.regs[info->file] += change;
    if (info->align > 1 && info->file == FILE_VGPR) {
        int even = count_words(lanes & EVEN_WORDS) - count_words(before & EVEN_WORDS);
        walk->paired[0] += even;
        walk->paired[1] += change - even;
    }
}

LiveWalk live_walk_new(Arena *arena, const Function *function, Liveness liveness) {
    return (LiveWalk){.function = function,
                      .liveness = liveness,
                      .lanes = NEW(arena, Lanes, function->regs.count),
                      .block = NO_ID};
}

static void change_bundle(LiveWalk *walk, uint32_t bundle, Lanes from, Lanes to) {
    for (Lanes changed = from ^ to; changed;) {
        const BundleSlot *slot = lowest_slot(walk->liveness.slots, bundle, changed);
        set_live(walk, slot->reg, (to & slot->lanes) >> slot->shift);
        changed &= ~slot->lanes;
    }
}

// Most of what is live into one block is live out of the next, so only the difference is applied.
void live_walk_enter(LiveWalk *walk, uint32_t block) {
    uint32_t previous = walk->block;
    walk->block = block;
    const IdList *successors = &walk->function->blocks.items[block].successors;
    if (successors->count == 1 && successors->items[0] == previous)
        return;
    LiveList from = previous == NO_ID ? (LiveList){0} : walk->liveness.in[previous];
    LiveList to = walk->liveness.out[block];
    for (uint32_t i = 0, j = 0; i < from.count || j < to.count;) {
        uint32_t old = i < from.count ? from.items[i].bundle : NO_ID;
        uint32_t new = j < to.count ? to.items[j].bundle : NO_ID;
        Lanes before = i < from.count && old <= new ? from.items[i++].lanes : 0;
        Lanes after = j < to.count && new <= old ? to.items[j++].lanes : 0;
        change_bundle(walk, MIN(old, new), before, after);
    }
}

bool live_walk_catch_up(LiveWalk *walk) {
    bool differs = false;
    LiveCursor cursor = live_cursor(&walk->liveness, &walk->liveness.in[walk->block]);
    while (next_live(&cursor)) {
        differs |= walk->lanes[cursor.live.reg] != cursor.live.lanes;
        set_live(walk, cursor.live.reg, cursor.live.lanes);
    }
    return differs;
}

Pressure live_walk_step(LiveWalk *walk, const Instr *instr) {
    Pressure early = {0};
    foreach_def (def, instr) {
        set_live(walk, def->reg, walk->lanes[def->reg] | def->effective);
        RegFile file = reg_of(walk->function, def)->file;
        if (def->flags & OPERAND_EARLY_CLOBBER && file != FILE_NONE)
            early.regs[file] += count_words(def->lanes);
    }
    Pressure behind = walk->pressure;
    foreach_def (def, instr)
        set_live(walk, def->reg, walk->lanes[def->reg] & ~def->effective);
    // What is live across a call must find room beside what the callee overwrites.
    if (instr->flags & INSTR_CALL) {
        Pressure across = walk->pressure;
        across.regs[FILE_SGPR] += (int)walk->function->facts.call_clobbers;
        across.regs[FILE_VGPR] += vgprs_lost_to_calls(&walk->function->facts);
        behind = pressure_max(behind, across);
    }
    foreach_use (use, instr) {
        set_live(walk, use->reg, walk->lanes[use->reg] | use->effective);
        if (use->flags & OPERAND_TIED)
            early = (Pressure){0}; // the result takes the place of this source
    }
    foreach_file (file)
        early.regs[file] += walk->pressure.regs[file];
    early.regs[FILE_VGPR] += alignment_waste(walk);
    return pressure_max(behind, early);
}

Pressure peak_pressure(Arena *scratch, const Function *function) {
    ArenaMark mark = arena_mark(scratch);
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    Pressure peak = {0};
    for (uint32_t block = function->blocks.count; block--;) {
        live_walk_enter(&walk, block);
        foreach_instr_reverse (instr, &function->blocks.items[block])
            peak = pressure_max(peak, live_walk_step(&walk, instr));
    }
    arena_release(scratch, mark);
    return peak;
}
