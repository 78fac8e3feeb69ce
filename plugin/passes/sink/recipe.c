#include "passes/sink/recipe.h"

#include <math.h>
#include <stdlib.h>

// What one more register is worth, in issue slots, when a source could be kept or made again.
#define REGISTER_WORTH 8.0
// The price of a register of another file that has room.
#define SPARE_PRICE 0.05

enum { MOST_STEPS_TRIED = 40 };

typedef struct {
    Round *round;
    Recipe *recipe;
    RegFile file;
    double limit; // a price that leaves no gain
    double bound; // an expense at which keeping a source further out is the cheaper way
    int tried;
} Chef;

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
    const Body *body = &layout->bodies[block_at(layout, at)];
    if (body->hand_scheduled)
        return REFUSED_HAND_SCHEDULED;
    // Outside the body fewer threads are active, and the others' addresses may be wild.
    bool vector_load = instr->flags & INSTR_LOAD && instr->flags & INSTR_PER_THREAD;
    return vector_load && (at < body->first || at >= body->last) ? REFUSED_THREADS
                                                                 : REFUSED_NOTHING;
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

static bool can_keep(const Chef *chef, const Operand *use, uint32_t at) {
    const Round *round = chef->round;
    const Layout *layout = round->layout;
    uint32_t site = chef->recipe->site;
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

// How far toward the site the source is live without this recipe; the site itself if all the way.
static uint32_t live_up_to(const Chef *chef, const Operand *use, uint32_t at) {
    const Recipe *recipe = chef->recipe;
    const RegState *state = &chef->round->regs[use->reg];
    for (uint32_t i = 0; i < recipe->kept_count; i++) {
        if (recipe->kept[i].reg == use->reg && !(use->effective & ~recipe->kept[i].lanes))
            return recipe->site;
    }
    if (use->reg == recipe->reg)
        return at;
    foreach_item (hole, state->holes) {
        if (hole->begin <= recipe->site && recipe->site < hole->end)
            return hole->begin - 1;
    }
    uint32_t end = last_live(chef->round->layout, use->reg, use->effective, recipe->site);
    if (state->kept_from <= end && !(use->effective & ~state->kept_lanes))
        end = MAX(end, state->kept_until);
    return MIN(end, recipe->site);
}

static double price_of_keeping(const Chef *chef, const Operand *use, uint32_t from) {
    const Round *round = chef->round;
    RegFile file = reg_of(round->function, use)->file;
    int words = count_words(use->effective);
    if (file == FILE_NONE)
        return 0;
    if (use->reg == chef->recipe->reg)
        return words;
    if (round->regs[use->reg].holes.count)
        return chef->limit; // it would undo an earlier move
    if (file == chef->file)
        return words / round->regs[use->reg].sharers;
    if (range_max(&round->excess[file], from, chef->recipe->site) + words <= 0)
        return SPARE_PRICE * words / round->regs[use->reg].sharers;
    return 2 * chef->limit / round->regs[use->reg].sharers;
}

static double expense(const Recipe *recipe) {
    return recipe->cost + REGISTER_WORTH * recipe->price;
}

static Refusal add_step(Chef *chef, uint32_t at);

static Refusal remake_source(Chef *chef, const Operand *use, uint32_t at) {
    const Layout *layout = chef->round->layout;
    for (Lanes rest = use->effective; rest;) {
        const Access *def = reaching_def(layout, use->reg, &rest, at);
        if (!def)
            return REFUSED_OVERWRITTEN;
        if (!reads_own_thread(chef->round, use, at, def->at))
            return REFUSED_THREADS;
        Refusal refusal = add_step(chef, def->at);
        if (refusal)
            return refusal;
    }
    return REFUSED_NOTHING;
}

// Keeps the source or makes it again, whichever is cheaper.
static Refusal provide_source(Chef *chef, const Operand *use, uint32_t at) {
    const Layout *layout = chef->round->layout;
    Recipe *recipe = chef->recipe;
    const Reg *reg = reg_of(layout->function, use);
    if (!is_vector(reg) && layout->positions[at].instr->flags & INSTR_PER_THREAD &&
        changes_in_loop_left(layout, use->reg, at, recipe->site))
        return REFUSED_DIVERGENT_LOOP;
    if (reg->flags & REG_RESERVED)
        return holds_still(layout, use->reg, use->effective, at, recipe->site)
                   ? REFUSED_NOTHING
                   : REFUSED_OVERWRITTEN;
    const Access *twin = def_to_twin(chef->round, use, at, recipe->site);
    if (!twin && !can_keep(chef, use, at)) {
        Refusal refusal = remake_source(chef, use, at);
        return refusal == REFUSED_MEMORY || refusal == REFUSED_EFFECTS ? REFUSED_OVERWRITTEN
                                                                       : refusal;
    }
    uint32_t from = twin ? twin->at : live_up_to(chef, use, at);
    if (from == recipe->site)
        return REFUSED_NOTHING;

    double keeping = price_of_keeping(chef, use, from), cost = recipe->cost, price = recipe->price;
    uint32_t steps = recipe->step_count, kept = recipe->kept_count;
    bool affordable = price + keeping < chef->limit && kept < MOST_KEPT_SOURCES;
    double outer = chef->bound, if_kept = expense(recipe) + REGISTER_WORTH * keeping;
    chef->bound = affordable ? MIN(outer, if_kept) : outer;
    bool remade = !remake_source(chef, use, at) && expense(recipe) < chef->bound;
    chef->bound = outer;
    if (remade)
        return REFUSED_NOTHING;
    if (!affordable || if_kept >= outer)
        return REFUSED_NO_GAIN;
    recipe->step_count = steps;
    recipe->cost = cost;
    recipe->price = price + keeping;
    recipe->kept[kept] = (KeptSource){use->effective, use->reg, from};
    recipe->kept_count = kept + 1;
    return REFUSED_NOTHING;
}

// A step that writes the value's own register must leave there what the site would have found. So
// whatever overwrote its lanes on the way is repeated too.
static Refusal restore_later_writes(Chef *chef, const Operand *def, uint32_t at) {
    const Layout *layout = chef->round->layout;
    uint32_t site = chef->recipe->site, until = live_until(layout, at, site);
    const Access *later = access_from(layout->defs[def->reg], at + 1);
    for (; later < layout->defs[def->reg].end && later->at < until; later++) {
        if (!(later->operand->effective & def->effective))
            continue;
        if (!precedes(layout, later->at, site) || add_step(chef, later->at))
            return REFUSED_OVERWRITTEN;
    }
    return REFUSED_NOTHING;
}

static Refusal place_result(Chef *chef, const Operand *def, uint32_t at) {
    const Layout *layout = chef->round->layout;
    if (def->reg == chef->recipe->reg)
        return restore_later_writes(chef, def, at);
    if (!(reg_of(layout->function, def)->flags & REG_PHYSICAL))
        return REFUSED_NOTHING;
    uint64_t bit = layout->flag_bits[def->reg];
    return bit & ~layout->positions[chef->recipe->site].flags_live ? REFUSED_NOTHING
                                                                   : REFUSED_FLAGS;
}

static Refusal add_step(Chef *chef, uint32_t at) {
    Recipe *recipe = chef->recipe;
    for (uint32_t i = 0; i < recipe->step_count; i++) {
        if (recipe->steps[i] == at)
            return REFUSED_NOTHING;
    }
    Refusal refusal = refusal_to_repeat(chef->round, at);
    if (refusal)
        return refusal;
    if (recipe->step_count == LONGEST_RECIPE || ++chef->tried > MOST_STEPS_TRIED)
        return REFUSED_NO_GAIN;
    const Instr *instr = chef->round->layout->positions[at].instr;
    recipe->steps[recipe->step_count++] = at;
    recipe->cost += instr_cost(chef->round->context->target, instr);
    if (expense(recipe) >= chef->bound)
        return REFUSED_NO_GAIN;
    foreach_operand (operand, instr) {
        if (operand->effective)
            refusal = is_def(operand) ? place_result(chef, operand, at)
                                      : provide_source(chef, operand, at);
        if (refusal)
            return refusal;
    }
    return REFUSED_NOTHING;
}

Refusal find_recipe(Round *round, const Access *def, uint32_t site, Recipe *recipe) {
    recipe->reg = def->operand->reg;
    recipe->site = site;
    recipe->step_count = recipe->kept_count = 0;
    recipe->cost = recipe->price = 0;
    Chef chef = {.round = round,
                 .recipe = recipe,
                 .file = reg_of(round->function, def->operand)->file,
                 .limit = count_words(def->operand->effective & ~def->last),
                 .bound = INFINITY};
    return add_step(&chef, def->at);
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

bool is_read_from_outside(Round *round, const Recipe *recipe, const Operand *use, uint32_t at) {
    Batch batch = {.round = round, .steps = {(uint32_t *)recipe->steps, recipe->step_count, 0}};
    return !reads_from_batch(&batch, use, at);
}

static int compare_positions(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return a < b ? -1 : a > b;
}

static uint32_t twin_of(Round *round, const Access *def) {
    if (!round->twins[def->at]) {
        const Instr *original = round->layout->positions[def->at].instr;
        Instr *twin = instr_copy(round->function, original);
        round->twins[def->at] = add_reg_like(round->function, def->operand->reg);
        twin->operands[def->operand - original->operands].reg = round->twins[def->at];
        round_insert(round, def->at, twin);
    }
    return round->twins[def->at];
}

void cook_recipes(Round *round, const Recipe *recipes, uint32_t count) {
    Batch batch = {.round = round, .reg = recipes->reg};
    for (const Recipe *recipe = recipes; recipe < recipes + count; recipe++) {
        for (uint32_t i = 0; i < recipe->step_count; i++) {
            if (!has_step(&batch, recipe->steps[i]))
                PUSH(round->arena, batch.steps, recipe->steps[i]);
        }
    }
    if (batch.steps.count > 1)
        qsort(batch.steps.items, batch.steps.count, sizeof(uint32_t), compare_positions);
    foreach_item (at, batch.steps) {
        Instr *clone = instr_copy(round->function, round->layout->positions[*at].instr);
        foreach_operand (operand, clone) {
            const Access *saved;
            if (is_def(operand) || reads_from_batch(&batch, operand, *at))
                operand->reg = stand_in(&batch, operand->reg);
            else if ((saved = def_to_twin(round, operand, *at, recipes->site)))
                operand->reg = twin_of(round, saved);
        }
        round_insert(round, recipes->site, clone);
    }
}
