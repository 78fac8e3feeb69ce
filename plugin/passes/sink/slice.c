#include "passes/sink/slice.h"

#include <math.h>
#include <stdlib.h>

// What one more register is worth, in issue slots, when a source could be kept or made again.
#define REGISTER_WORTH 8.0
// The price of a register of another file that has room.
#define SPARE_PRICE 0.05

enum { MOST_STEPS_TRIED = 40 };

typedef struct {
    Round *round;
    Slice *slice;
    RegFile file;
    double limit; // a price that leaves no gain
    double bound; // an expense at which keeping a source further out is the cheaper way
    int tried;
} Planner;

Refusal refusal_to_repeat(const Round *round, uint32_t at) {
    const Layout *layout = round->layout;
    const Instr *instr = layout->positions[at].instr;
    if (!(instr->flags & INSTR_REPEATABLE)) {
        if (instr->flags & INSTR_LOAD && !(instr->flags & INSTR_WALL))
            return REFUSED_MEMORY;
        return (instr->flags & (INSTR_CROSS_THREAD | INSTR_WALL)) == INSTR_CROSS_THREAD
                   ? REFUSED_THREADS
                   : REFUSED_EFFECTS;
    }
    if (layout->bodies[block_at(layout, at)].hand_scheduled)
        return REFUSED_HAND_SCHEDULED;
    // Outside the body fewer threads are active, and the others' addresses may be wild.
    bool vector_load = instr->flags & INSTR_LOAD && instr->flags & INSTR_PER_THREAD;
    return vector_load && !runs_in_body(layout, at) ? REFUSED_THREADS : REFUSED_NOTHING;
}

// A scalar that changes in a loop ends with its value for the last thread to leave, and a thread
// that left earlier saw another.
static bool changes_in_loop_left(const Layout *layout, uint32_t reg, uint32_t at, uint32_t site) {
    const Loop *loop = loop_between(layout->cfg, block_at(layout, at), block_at(layout, site));
    if (!loop)
        return false;
    const Access *def = access_from(layout->defs[reg], layout->starts[loop->first]);
    return def < layout->defs[reg].end && def->at <= loop_end(layout, loop);
}

// Also true if all that came between were clones of the same definitions.
static bool source_survives(const Layout *layout, const Operand *use, uint32_t at, uint32_t site) {
    if (holds_still(layout, use->reg, use->effective, at, site))
        return true;
    for (Lanes there = use->effective, here = there; there;) {
        const Access *old = reaching_def(layout, use->reg, &there, at);
        const Access *new = reaching_def(layout, use->reg, &here, site);
        if (!old || !new || here != there ||
            layout->positions[old->at].instr->origin != layout->positions[new->at].instr->origin)
            return false;
    }
    return true;
}

static bool can_keep(const Planner *planner, const Operand *use, uint32_t at) {
    const Round *round = planner->round;
    const Layout *layout = round->layout;
    uint32_t site = planner->slice->site;
    if (reg_of(round->function, use)->flags & REG_PHYSICAL || use->flags & OPERAND_TIED)
        return false;
    if (round->regs[use->reg].local && (block_at(layout, at) != block_at(layout, site) ||
                                        at < layout->bodies[block_at(layout, at)].first))
        return false;
    return source_survives(layout, use, at, site);
}

// A source that is overwritten on the way, as a loop counter overwrites the value that it starts
// from, can be saved by running its definition twice. Returns that definition, or NULL.
static const Access *def_to_twin(const Round *round, const Operand *use, uint32_t at,
                                 uint32_t site) {
    const Layout *layout = round->layout;
    Lanes rest = use->effective;
    if (reg_of(round->function, use)->flags & REG_PHYSICAL || use->flags & OPERAND_TIED || !rest ||
        source_survives(layout, use, at, site))
        return NULL;
    const Access *def = reaching_def(layout, use->reg, &rest, at);
    if (!def || rest || refusal_to_repeat(round, def->at) ||
        layout->positions[def->at].instr->displaced)
        return NULL;
    foreach_operand (operand, layout->positions[def->at].instr) {
        if (operand->flags & OPERAND_TIED || (is_def(operand) && operand != def->operand))
            return NULL;
    }
    return def;
}

// How far toward the site the source is live without this slice; the site itself if all the way.
static uint32_t live_up_to(const Planner *planner, const Operand *use, uint32_t at) {
    const Slice *slice = planner->slice;
    const RegState *state = &planner->round->regs[use->reg];
    for (uint32_t i = 0; i < slice->kept_count; i++) {
        if (slice->kept[i].reg == use->reg && !(use->effective & ~slice->kept[i].lanes))
            return slice->site;
    }
    if (use->reg == slice->reg)
        return at;
    foreach_item (hole, state->holes) {
        if (hole->begin <= slice->site && slice->site < hole->end)
            return hole->begin - 1;
    }
    uint32_t end = last_live(planner->round->layout, use->reg, use->effective, slice->site);
    if (state->kept_from <= end && !(use->effective & ~state->kept_lanes))
        end = MAX(end, state->kept_until);
    return MIN(end, slice->site);
}

static double price_of_keeping(const Planner *planner, const Operand *use, uint32_t from) {
    const Round *round = planner->round;
    RegFile file = reg_of(round->function, use)->file;
    int words = count_words(use->effective);
    if (file == FILE_NONE)
        return 0;
    if (use->reg == planner->slice->reg)
        return words;
    if (round->regs[use->reg].holes.count)
        return planner->limit; // it would undo an earlier move
    if (file == planner->file)
        return words / round->regs[use->reg].sharers;
    if (range_max(&round->excess[file], from, planner->slice->site) + words <= 0)
        return SPARE_PRICE * words / round->regs[use->reg].sharers;
    return 2 * planner->limit / round->regs[use->reg].sharers;
}

static double expense(const Slice *slice) {
    return slice->cost + REGISTER_WORTH * slice->price;
}

static Refusal add_step(Planner *planner, uint32_t at);

static Refusal rematerialize_source(Planner *planner, const Operand *use, uint32_t at) {
    const Layout *layout = planner->round->layout;
    for (Lanes rest = use->effective; rest;) {
        const Access *def = reaching_def(layout, use->reg, &rest, at);
        if (!def)
            return REFUSED_OVERWRITTEN;
        if (!reads_own_thread(planner->round, use, at, def->at))
            return REFUSED_THREADS;
        Refusal refusal = add_step(planner, def->at);
        if (refusal)
            return refusal;
    }
    return REFUSED_NOTHING;
}

// Keeps the source or makes it again, whichever is cheaper.
static Refusal provide_source(Planner *planner, const Operand *use, uint32_t at) {
    const Layout *layout = planner->round->layout;
    Slice *slice = planner->slice;
    const Reg *reg = reg_of(layout->function, use);
    if (!is_vector(reg) && layout->positions[at].instr->flags & INSTR_PER_THREAD &&
        changes_in_loop_left(layout, use->reg, at, slice->site))
        return REFUSED_DIVERGENT_LOOP;
    if (reg->flags & REG_RESERVED)
        return holds_still(layout, use->reg, use->effective, at, slice->site) ? REFUSED_NOTHING
                                                                              : REFUSED_OVERWRITTEN;
    const Access *twin = def_to_twin(planner->round, use, at, slice->site);
    if (!twin && !can_keep(planner, use, at)) {
        Refusal refusal = rematerialize_source(planner, use, at);
        return refusal == REFUSED_MEMORY || refusal == REFUSED_EFFECTS ? REFUSED_OVERWRITTEN
                                                                       : refusal;
    }
    uint32_t from = twin ? twin->at : live_up_to(planner, use, at);
    if (from == slice->site)
        return REFUSED_NOTHING;

    double keeping = price_of_keeping(planner, use, from), cost = slice->cost, price = slice->price;
    uint32_t steps = slice->step_count, kept = slice->kept_count;
    bool affordable = price + keeping < planner->limit && kept < MOST_KEPT_SOURCES;
    double outer = planner->bound, if_kept = expense(slice) + REGISTER_WORTH * keeping;
    planner->bound = affordable ? MIN(outer, if_kept) : outer;
    bool rematerialized =
        !rematerialize_source(planner, use, at) && expense(slice) < planner->bound;
    planner->bound = outer;
    if (rematerialized)
        return REFUSED_NOTHING;
    if (!affordable || if_kept >= outer)
        return REFUSED_NO_GAIN;
    slice->step_count = steps;
    slice->cost = cost;
    slice->price = price + keeping;
    slice->kept[kept] = (KeptSource){use->effective, use->reg, from};
    slice->kept_count = kept + 1;
    return REFUSED_NOTHING;
}

// A step that writes the value's own register must leave there what the site would have found. So
// whatever overwrote its lanes on the way is repeated too.
static Refusal restore_later_writes(Planner *planner, const Operand *def, uint32_t at) {
    const Layout *layout = planner->round->layout;
    uint32_t site = planner->slice->site, until = live_until(layout, at, site);
    const Access *later = access_from(layout->defs[def->reg], at + 1);
    for (; later < layout->defs[def->reg].end && later->at < until; later++) {
        if (!(later->operand->effective & def->effective))
            continue;
        if (!precedes(layout, later->at, site) || add_step(planner, later->at))
            return REFUSED_OVERWRITTEN;
    }
    return REFUSED_NOTHING;
}

static Refusal place_result(Planner *planner, const Operand *def, uint32_t at) {
    const Layout *layout = planner->round->layout;
    if (def->reg == planner->slice->reg)
        return restore_later_writes(planner, def, at);
    if (!(reg_of(layout->function, def)->flags & REG_PHYSICAL))
        return REFUSED_NOTHING;
    uint64_t bit = layout->flag_bits[def->reg];
    return bit & ~layout->positions[planner->slice->site].flags_live ? REFUSED_NOTHING
                                                                     : REFUSED_FLAGS;
}

static Refusal add_step(Planner *planner, uint32_t at) {
    Slice *slice = planner->slice;
    for (uint32_t i = 0; i < slice->step_count; i++) {
        if (slice->steps[i] == at)
            return REFUSED_NOTHING;
    }
    Refusal refusal = refusal_to_repeat(planner->round, at);
    if (refusal)
        return refusal;
    if (slice->step_count == LONGEST_SLICE || ++planner->tried > MOST_STEPS_TRIED)
        return REFUSED_NO_GAIN;
    const Layout *layout = planner->round->layout;
    const Instr *instr = layout->positions[at].instr;
    // An author's schedule has room for arithmetic, but places each load and counts on that.
    if (instr->flags & INSTR_LOAD && layout->bodies[block_at(layout, slice->site)].hand_scheduled)
        return REFUSED_HAND_SCHEDULED;
    slice->steps[slice->step_count++] = at;
    slice->cost += instr_cost(planner->round->context, instr);
    if (expense(slice) >= planner->bound)
        return REFUSED_NO_GAIN;
    foreach_operand (operand, instr) {
        if (operand->effective)
            refusal = is_def(operand) ? place_result(planner, operand, at)
                                      : provide_source(planner, operand, at);
        if (refusal)
            return refusal;
    }
    return REFUSED_NOTHING;
}

Refusal find_slice(Round *round, const Access *def, uint32_t site, Slice *slice) {
    slice->reg = def->operand->reg;
    slice->site = site;
    slice->step_count = slice->kept_count = 0;
    slice->cost = slice->price = 0;
    Planner planner = {.round = round,
                       .slice = slice,
                       .file = reg_of(round->function, def->operand)->file,
                       .limit = count_words(def->operand->effective & ~def->last),
                       .bound = INFINITY};
    return add_step(&planner, def->at);
}

typedef struct {
    Round *round;
    uint32_t reg;
    IdList steps;
    IdList olds, fresh; // registers, side by side
} Batch;

static bool has_step(const Batch *batch, uint32_t at) {
    foreach_item (step, batch->steps) {
        if (*step == at)
            return true;
    }
    return false;
}

static uint32_t stand_in(Batch *batch, uint32_t reg) {
    Round *round = batch->round;
    if (reg == batch->reg || round->function->regs.items[reg].flags & REG_PHYSICAL)
        return reg;
    for (uint32_t i = 0; i < batch->olds.count; i++) {
        if (batch->olds.items[i] == reg)
            return batch->fresh.items[i];
    }
    PUSH(round->arena, batch->olds, reg);
    PUSH(round->arena, batch->fresh, add_reg_like(round->function, reg));
    return batch->fresh.items[batch->fresh.count - 1];
}

// A step may be there for one result while another must still be read from the original, as when
// a ballot reads the carry of an add.
static bool reads_from_batch(const Batch *batch, const Operand *use, uint32_t at) {
    const Layout *layout = batch->round->layout;
    for (Lanes rest = use->effective; rest;) {
        const Access *def = reaching_def(layout, use->reg, &rest, at);
        if (!def || !has_step(batch, def->at) || !reads_own_thread(batch->round, use, at, def->at))
            return false;
    }
    return use->effective || use->flags & OPERAND_TIED;
}

bool is_read_from_outside(Round *round, const Slice *slice, const Operand *use, uint32_t at) {
    Batch batch = {.round = round, .steps = {(uint32_t *)slice->steps, slice->step_count, 0}};
    return !reads_from_batch(&batch, use, at);
}

static int compare_positions(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return a < b ? -1 : a > b;
}

void sort_positions(uint32_t *positions, uint32_t count) {
    qsort(positions, count, sizeof *positions, compare_positions);
}

static uint32_t twin_of(Round *round, const Access *def) {
    if (!round->twins[def->at]) {
        const Instr *original = round->layout->positions[def->at].instr;
        Instr *twin = instr_copy(round->function->arena, original);
        round->twins[def->at] = add_reg_like(round->function, def->operand->reg);
        twin->operands[def->operand - original->operands].reg = round->twins[def->at];
        round_insert(round, def->at, twin);
    }
    return round->twins[def->at];
}

void emit_slices(Round *round, const Slice *slices, uint32_t count) {
    Batch batch = {.round = round, .reg = slices->reg};
    for (const Slice *slice = slices; slice < slices + count; slice++) {
        for (uint32_t i = 0; i < slice->step_count; i++) {
            if (!has_step(&batch, slice->steps[i]))
                PUSH(round->arena, batch.steps, slice->steps[i]);
        }
    }
    if (batch.steps.count > 1)
        sort_positions(batch.steps.items, batch.steps.count);
    foreach_item (at, batch.steps) {
        Instr *clone = instr_copy(round->function->arena, round->layout->positions[*at].instr);
        foreach_operand (operand, clone) {
            const Access *saved;
            if (is_def(operand) || reads_from_batch(&batch, operand, *at))
                operand->reg = stand_in(&batch, operand->reg);
            else if ((saved = def_to_twin(round, operand, *at, slices->site)))
                operand->reg = twin_of(round, saved);
        }
        round_insert(round, slices->site, clone);
    }
}
