#include "analysis/liveness.h"

#define EVEN_WORDS ((Lanes)0x3333333333333333)

// What one block does to one register. A register's entries form a chain, last block first.
typedef struct {
    Lanes exposed; // read before any write
    Lanes written;
    uint32_t block, next;
} BlockEffect;

typedef struct {
    Lanes written, in, out;
    uint32_t reg; // 1 + the register that the rest is about
} BlockState;

typedef struct {
    Arena *arena;
    const Function *function;
    LIST(BlockEffect) effects; // entry 0 ends every chain
    uint32_t *chains;          // by register
    bool *exposed;             // by register
    BlockState *states;
    IdList touched, work;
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

static BlockState *state_of(Solver *solver, uint32_t reg, uint32_t block) {
    BlockState *state = &solver->states[block];
    if (state->reg != reg + 1) {
        *state = (BlockState){.reg = reg + 1};
        PUSH(solver->arena, solver->touched, block);
    }
    return state;
}

// in = exposed | (out & ~written), out = the union of the successors' in. Solving one register at
// a time visits only the blocks where it is live.
static void solve_reg(Solver *solver, uint32_t reg, Liveness *liveness) {
    Arena *arena = solver->arena;
    solver->touched.count = 0;
    for (uint32_t at = solver->chains[reg]; at; at = solver->effects.items[at].next) {
        const BlockEffect *effect = &solver->effects.items[at];
        BlockState *state = state_of(solver, reg, effect->block);
        state->written = effect->written;
        state->in = effect->exposed;
        if (state->in)
            PUSH(arena, solver->work, effect->block);
    }
    while (solver->work.count) {
        uint32_t block = solver->work.items[--solver->work.count];
        Lanes in = solver->states[block].in;
        foreach_item (from, solver->function->blocks.items[block].predecessors) {
            BlockState *state = state_of(solver, reg, *from);
            state->out |= in;
            if (in & ~state->written & ~state->in) {
                state->in |= in & ~state->written;
                PUSH(arena, solver->work, *from);
            }
        }
    }
    foreach_item (block, solver->touched) {
        const BlockState *state = &solver->states[*block];
        if (state->in)
            PUSH(arena, liveness->in[*block], (LiveReg){state->in, reg});
        if (state->out)
            PUSH(arena, liveness->out[*block], (LiveReg){state->out, reg});
    }
}

Liveness analyse_liveness(Arena *arena, const Function *function) {
    if (function->liveness)
        return *function->liveness;
    uint32_t blocks = function->blocks.count, regs = function->regs.count;
    Liveness liveness = {NEW(arena, LiveList, blocks), NEW(arena, LiveList, blocks)};
    Solver solver = {.arena = arena,
                     .function = function,
                     .chains = NEW(arena, uint32_t, regs),
                     .exposed = NEW(arena, bool, regs),
                     .states = NEW(arena, BlockState, blocks)};
    PUSH(arena, solver.effects, (BlockEffect){0});
    gather_effects(&solver);
    for (uint32_t reg = 0; reg < regs; reg++) {
        if (solver.exposed[reg] && !(function->regs.items[reg].flags & REG_RESERVED))
            solve_reg(&solver, reg, &liveness);
    }
    return liveness;
}

void remember_liveness(Function *function) {
    Liveness liveness = analyse_liveness(function->arena, function);
    function->liveness = DUPLICATE(function->arena, Liveness, &liveness, 1);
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

void live_walk_enter(LiveWalk *walk, uint32_t block) {
    uint32_t previous = walk->block;
    walk->block = block;
    if (previous != NO_ID) {
        // What is live into a block is what is live out of one that has no other successor.
        const IdList *successors = &walk->function->blocks.items[block].successors;
        if (successors->count == 1 && successors->items[0] == previous)
            return;
        foreach_item (live, walk->liveness.in[previous])
            set_live(walk, live->reg, 0);
    }
    foreach_item (live, walk->liveness.out[block])
        set_live(walk, live->reg, live->lanes);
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
    if (instr->flags & INSTR_CALL)
        behind.regs[FILE_SGPR] =
            MAX(behind.regs[FILE_SGPR],
                walk->pressure.regs[FILE_SGPR] + (int)walk->function->facts.call_clobbers);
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
