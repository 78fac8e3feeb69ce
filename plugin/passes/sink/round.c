#include "passes/sink/round.h"

#include "cost/engine.h"
#include "passes/dead_code.h"

#include <stdlib.h>

static void measure_excess(Round *round) {
    const Layout *layout = round->layout;
    int *excess = NEW(round->arena, int, layout->count);
    foreach_file (file) {
        int64_t *area = round->area[file] = NEW(round->arena, int64_t, layout->count + 1);
        for (uint32_t at = 0; at < layout->count; at++) {
            excess[at] = layout->positions[at].pressure.regs[file] - round->budget.regs[file];
            area[at + 1] = area[at] + MAX(excess[at], 0);
        }
        round->excess[file] = range_max_new(round->arena, excess, layout->count);
    }
}

static RegState first_state(const Layout *layout, uint32_t reg) {
    Accesses defs = layout->defs[reg], uses = layout->uses[reg];
    RegState state = {.sharers = (float)MAX(uses.end - uses.begin, 1)};
    if (defs.begin < defs.end && uses.begin < uses.end)
        state.end = live_until(layout, defs.begin->at, uses.end[-1].at);
    bool fragile = layout->opaque_exec || !is_vector(&layout->function->regs.items[reg]);
    for (const Access *def = defs.begin; fragile && def < defs.end; def++) {
        const Instr *instr = layout->positions[def->at].instr;
        state.local |= instr->displaced && instr->flags & INSTR_PER_THREAD;
    }
    return state;
}

Round round_begin(const PassContext *context, Function *function, Pressure budget) {
    Arena *arena = context->scratch;
    Round round = {.context = context,
                   .arena = arena,
                   .function = function,
                   .layout = lay_out(arena, function, context->cfg),
                   .budget = budget,
                   .regs = NEW(arena, RegState, function->regs.count)};
    round.removed = NEW(arena, bool, round.layout->count);
    round.twins = NEW(arena, uint32_t, round.layout->count);
    measure_excess(&round);
    for (uint32_t reg = 0; reg < function->regs.count; reg++)
        round.regs[reg] = first_state(round.layout, reg);
    return round;
}

int64_t round_excess(const Round *round) {
    int64_t total = 0;
    foreach_file (file)
        total += round->area[file][round->layout->count] * (file == FILE_SGPR ? 1 : VECTOR_WEIGHT);
    return total;
}

void round_insert(Round *round, uint32_t site, Instr *instr) {
    instr->displaced = true;
    PUSH(round->arena, round->insertions, (Insertion){site, round->insertions.count, instr});
}

static int compare_insertions(const void *left, const void *right) {
    const Insertion *a = left, *b = right;
    if (a->site != b->site)
        return a->site < b->site ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

void round_commit(Round *round) {
    const Layout *layout = round->layout;
    Function *function = round->function;
    qsort(round->insertions.items, round->insertions.count, sizeof(Insertion), compare_insertions);
    foreach_block (block, function)
        block->instrs.count = 0;
    const Insertion *next = round->insertions.items, *end = next + round->insertions.count;
    for (uint32_t at = 0; at < layout->count; at++) {
        Block *block = &function->blocks.items[block_at(layout, at)];
        for (; next < end && next->site == at; next++)
            PUSH(function->arena, block->instrs, next->instr);
        if (layout->positions[at].instr && !round->removed[at])
            PUSH(function->arena, block->instrs, layout->positions[at].instr);
    }
    remove_dead_code(round->arena, function, layout->cfg);
}

Lanes round_merged_lanes(Round *round, uint32_t reg) {
    RegState *state = &round->regs[reg];
    if (!state->has_merged)
        state->merged = merged_lanes(round->layout, reg);
    state->has_merged = true;
    return state->merged;
}

bool reads_own_thread(const Round *round, const Operand *use, uint32_t at, uint32_t def_at) {
    const Position *positions = round->layout->positions;
    if (!(positions[def_at].instr->flags & INSTR_PER_THREAD))
        return true;
    if (!is_vector(reg_of(round->function, use)))
        return use->flags & OPERAND_THREAD_MASK;
    return sees_own_thread_only(positions[at].instr);
}

double instr_cost(const PassContext *context, const Instr *instr) {
    // A copy of a physical register may vanish, but its clone will not.
    if (instr->unit == UNIT_NONE && instr->flags & INSTR_COPY)
        return MAX(instr->slots, 1);
    return marginal_slots(context->rates, time_instr(context->target, instr));
}
