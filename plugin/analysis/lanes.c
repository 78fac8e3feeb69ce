#include "analysis/lanes.h"

#include "analysis/liveness.h"

static Lanes lanes_defined_by(const Instr *instr, uint32_t reg) {
    Lanes lanes = 0;
    foreach_def (def, instr) {
        if (def->reg == reg)
            lanes |= def->lanes;
    }
    return lanes;
}

// Packed instructions read register pairs of which one half holds nothing. Two kinds of lanes are
// certainly undefined: those that nothing defines, and those that an `undef` earlier in the block
// has ended. Any others count as read, which is safe.
static void trim_uses(Arena *scratch, Function *function) {
    typedef struct {
        Lanes ever_defined, ended;
        uint32_t block; // 1 + the block for which `ended` holds
    } State;
    State *states = NEW(scratch, State, function->regs.count);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_def (def, instr)
                states[def->reg].ever_defined |= def->lanes;
        }
    }
    foreach_block (block, function) {
        uint32_t stamp = block_id(function, block) + 1;
        foreach_instr (instr, block) {
            foreach_use (use, instr) {
                const State *state = &states[use->reg];
                use->effective = use->flags & OPERAND_UNDEF ? 0 : use->lanes;
                if (!(reg_of(function, use)->flags & REG_PHYSICAL))
                    use->effective &=
                        state->ever_defined & ~(state->block == stamp ? state->ended : 0);
            }
            foreach_def (def, instr) {
                State *state = &states[def->reg];
                def->effective = def->lanes;
                if (def->flags & OPERAND_UNDEF) {
                    def->effective = reg_of(function, def)->lanes;
                    state->ended = ~lanes_defined_by(instr, def->reg);
                    state->block = stamp;
                }
                state->ended &= ~def->lanes;
            }
        }
    }
}

// Calls `visit` for each partial definition of a virtual register, with the register's lanes that
// are live behind the instruction.
static void visit_partial_defs(Arena *scratch, Function *function,
                               void (*visit)(const Instr *, Operand *, Lanes)) {
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    for (uint32_t block = function->blocks.count; block--;) {
        live_walk_enter(&walk, block);
        foreach_instr_reverse (instr, &function->blocks.items[block]) {
            foreach_def (def, instr) {
                const Reg *reg = reg_of(function, def);
                if (def->lanes != reg->lanes && !(reg->flags & REG_PHYSICAL))
                    visit(instr, def, walk.lanes[def->reg]);
            }
            live_walk_step(&walk, instr);
        }
    }
}

// A lane that an `undef` ends may still be read where paths join. The definition then stands for
// that lane too, or it would seem to be live from further up.
static void keep_ended_lanes_that_are_read(const Instr *instr, Operand *def, Lanes live) {
    if (def->flags & OPERAND_UNDEF)
        def->effective = def->lanes | (live & ~lanes_defined_by(instr, def->reg));
}

static void mark_if_first(const Instr *instr, Operand *def, Lanes live) {
    foreach_def (other, instr) {
        if (other->reg == def->reg)
            live &= ~other->effective;
    }
    def->flags = live ? def->flags & ~OPERAND_UNDEF : def->flags | OPERAND_UNDEF;
}

void find_effective_lanes(Arena *scratch, Function *function) {
    ArenaMark mark = arena_mark(scratch);
    trim_uses(scratch, function);
    remember_liveness(scratch, function); // what follows only drops lanes that are dead anyway
    visit_partial_defs(scratch, function, keep_ended_lanes_that_are_read);
    arena_release(scratch, mark);
}

void refresh_undef_marks(Arena *scratch, Function *function) {
    ArenaMark mark = arena_mark(scratch);
    visit_partial_defs(scratch, function, mark_if_first);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_use (use, instr) {
                if (!use->effective)
                    use->flags |= OPERAND_UNDEF;
            }
        }
    }
    arena_release(scratch, mark);
}
