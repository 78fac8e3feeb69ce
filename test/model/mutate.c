#include "mutate.h"

#include <string.h>

typedef struct {
    Block *block;
    uint32_t index;
} Place;

typedef struct {
    Function *function;
    Random *random;
    Place place; // of the instruction to damage
    Instr *instr;
} Mutator;

static Place random_place(const Mutator *mutator) {
    uint32_t index = below(mutator->random, function_instr_count(mutator->function));
    Block *block = mutator->function->blocks.items;
    for (; index >= block->instrs.count; block++)
        index -= block->instrs.count;
    return (Place){block, index};
}

static Instr *instr_at(Place place) {
    return place.block->instrs.items[place.index];
}

static void take_out(Place place) {
    Instr **at = place.block->instrs.items + place.index;
    memmove(at, at + 1, (--place.block->instrs.count - place.index) * sizeof *at);
}

// Never behind a terminator, which the validator would see at once.
static void put_in(const Mutator *mutator, Place place, Instr *instr) {
    uint32_t index = MIN(place.index, place.block->instrs.count);
    while (index && place.block->instrs.items[index - 1]->flags & INSTR_TERMINATOR)
        index--;
    PUSH(mutator->function->arena, place.block->instrs, instr);
    Instr **at = place.block->instrs.items + index;
    memmove(at + 1, at, (place.block->instrs.count - 1 - index) * sizeof *at);
    *at = instr;
}

static bool move_to(const Mutator *mutator, Place place) {
    take_out(mutator->place);
    put_in(mutator, place, mutator->instr);
    return true;
}

static Operand *random_operand(const Mutator *mutator, Instr *instr, bool def) {
    Operand *chosen = NULL;
    uint32_t total = 0;
    foreach_operand (operand, instr) {
        if (is_def(operand) == def && !below(mutator->random, ++total))
            chosen = operand;
    }
    return chosen;
}

static Operand *any_operand(const Mutator *mutator) {
    return random_operand(mutator, mutator->instr, chance(mutator->random, 40));
}

static bool is_virtual(const Mutator *mutator, const Operand *operand) {
    return operand && !(reg_of(mutator->function, operand)->flags & REG_PHYSICAL);
}

static bool names_lanes(const Instr *instr, const Operand *lanes, bool def) {
    foreach_operand (operand, instr) {
        if (is_def(operand) == def && operand->reg == lanes->reg && operand->lanes & lanes->lanes)
            return true;
    }
    return false;
}

// A random instruction that defines, or that uses, some of the operand's lanes. If there is
// none, the place has no block.
static Place find_partner(const Mutator *mutator, const Operand *operand, bool def) {
    Place place = {0};
    uint32_t total = 0;
    foreach_block (block, mutator->function) {
        for (uint32_t i = 0; operand && i < block->instrs.count; i++) {
            if (names_lanes(block->instrs.items[i], operand, def) &&
                !below(mutator->random, ++total))
                place = (Place){block, i};
        }
    }
    return place;
}

static void rename_in(Instr *instr, uint32_t from, uint32_t to, bool defs, bool uses) {
    foreach_operand (operand, instr) {
        if (operand->reg == from && (is_def(operand) ? defs : uses))
            operand->reg = to;
    }
}

static bool swap_neighbours(const Mutator *mutator) {
    return move_to(mutator, (Place){mutator->place.block, mutator->place.index + 1});
}

static bool move_within_block(const Mutator *mutator) {
    Block *block = mutator->place.block;
    return move_to(mutator, (Place){block, below(mutator->random, block->instrs.count)});
}

// Into or out of an arm or a loop, and so across a write of exec.
static bool move_along_edge(const Mutator *mutator) {
    bool down = chance(mutator->random, 50);
    const IdList *ids =
        down ? &mutator->place.block->successors : &mutator->place.block->predecessors;
    if (!ids->count)
        return false;
    Block *block = &mutator->function->blocks.items[ids->items[below(mutator->random, ids->count)]];
    return move_to(mutator, (Place){block, down ? below(mutator->random, 3) : UINT32_MAX});
}

static bool move_down_to_use(const Mutator *mutator) {
    Place use = find_partner(mutator, random_operand(mutator, mutator->instr, true), false);
    if (!use.block)
        return false;
    use.index -= use.block == mutator->place.block && use.index > mutator->place.index;
    return move_to(mutator, use);
}

static bool move_up_to_source(const Mutator *mutator) {
    Place def = find_partner(mutator, random_operand(mutator, mutator->instr, false), true);
    if (!def.block)
        return false;
    def.index += 1 + below(mutator->random, 2);
    return move_to(mutator, def);
}

static bool hoist_over_store(const Mutator *mutator) {
    for (Place place = mutator->place; mutator->instr->reads && place.index--;) {
        if (instr_at(place)->writes)
            return move_to(mutator, place);
    }
    return false;
}

// Clones the definition of one of the instruction's sources, as sink does but with no care.
static bool recompute_at(const Mutator *mutator, Place place, int depth) {
    Instr *user = instr_at(place);
    Operand *use = random_operand(mutator, user, false);
    Place def = find_partner(mutator, use, true);
    if (!def.block || !is_virtual(mutator, use))
        return false;
    Instr *clone = instr_copy(mutator->function->arena, instr_at(def));
    if (clone->flags & INSTR_WALL || user->flags & INSTR_TERMINATOR)
        return false;
    foreach_def (result, clone) {
        if (!is_virtual(mutator, result))
            continue;
        uint32_t reg = add_reg_like(mutator->function, result->reg);
        rename_in(user, result->reg, reg, false, true);
        result->reg = reg;
        if (result->lanes != reg_of(mutator->function, result)->lanes)
            result->flags |= OPERAND_UNDEF;
    }
    if (chance(mutator->random, 30))
        place.index = below(mutator->random, place.index + 1);
    put_in(mutator, place, clone);
    if (depth && chance(mutator->random, 40))
        recompute_at(mutator, place, depth - 1);
    return true;
}

static bool recompute_source(const Mutator *mutator) {
    return recompute_at(mutator, mutator->place, 3);
}

static bool clone_anywhere(const Mutator *mutator) {
    Place place = chance(mutator->random, 30) ? mutator->place : random_place(mutator);
    put_in(mutator, place, instr_copy(mutator->function->arena, mutator->instr));
    return true;
}

static bool delete_instr(const Mutator *mutator) {
    take_out(mutator->place);
    return true;
}

// Another register of the same kind. It is more often one that came from the same original.
static uint32_t similar_register(const Mutator *mutator, const Operand *operand) {
    const Reg *model = reg_of(mutator->function, operand);
    uint32_t chosen = NO_ID;
    uint32_t total = 0;
    foreach_item (reg, mutator->function->regs) {
        if (reg == model || reg->file != model->file || reg->lanes != model->lanes)
            continue;
        uint32_t weight = reg->origin == model->origin ? 20 : 1;
        total += weight;
        if (below(mutator->random, total) < weight)
            chosen = (uint32_t)(reg - mutator->function->regs.items);
    }
    return chosen;
}

static bool rename_operand(const Mutator *mutator) {
    Operand *operand = any_operand(mutator);
    uint32_t other = operand ? similar_register(mutator, operand) : NO_ID;
    if (other != NO_ID)
        operand->reg = other;
    return other != NO_ID;
}

static bool merge_registers(const Mutator *mutator) {
    const Operand *operand = any_operand(mutator);
    uint32_t other = is_virtual(mutator, operand) ? similar_register(mutator, operand) : NO_ID;
    if (other == NO_ID)
        return false;
    uint32_t merged = operand->reg;
    foreach_block (block, mutator->function) {
        foreach_instr (instr, block)
            rename_in(instr, merged, other, true, true);
    }
    return true;
}

static bool flip_undef(const Mutator *mutator) {
    Operand *operand = random_operand(mutator, mutator->instr, chance(mutator->random, 85));
    if (!operand ||
        (is_def(operand) && operand->lanes == reg_of(mutator->function, operand)->lanes))
        return false;
    operand->flags ^= OPERAND_UNDEF;
    return true;
}

static bool change_lanes(const Mutator *mutator) {
    Operand *operand = any_operand(mutator);
    if (!operand)
        return false;
    Lanes old = operand->lanes;
    Lanes variants[] = {old & (old - 1), old & old >> 2, old << 2, old >> 2};
    operand->lanes = variants[below(mutator->random, COUNT_OF(variants))] &
                     reg_of(mutator->function, operand)->lanes;
    if (!operand->lanes)
        operand->lanes = old;
    return operand->lanes != old;
}

static bool swap_sources(const Mutator *mutator) {
    Operand *a = random_operand(mutator, mutator->instr, false);
    Operand *b = random_operand(mutator, mutator->instr, false);
    if (a == b)
        return false;
    Operand first = *a;
    *a = *b;
    *b = first;
    return true;
}

static bool change_shape(const Mutator *mutator) {
    mutator->instr->shape++;
    return true;
}

static const struct {
    const char *name;
    bool (*apply)(const Mutator *mutator);
    uint32_t weight;
} mutations[] = {
    {"swapped with the next", swap_neighbours, 2},
    {"moved within its block", move_within_block, 3},
    {"moved along an edge", move_along_edge, 4},
    {"moved down to a use", move_down_to_use, 6},
    {"moved up to a source", move_up_to_source, 6},
    {"hoisted over a store", hoist_over_store, 2},
    {"given a recomputed source", recompute_source, 14},
    {"cloned", clone_anywhere, 3},
    {"deleted", delete_instr, 2},
    {"given another register", rename_operand, 2},
    {"had a register merged with another", merge_registers, 4},
    {"had undef flipped", flip_undef, 3},
    {"given other lanes", change_lanes, 1},
    {"had sources swapped", swap_sources, 1},
    {"given another shape", change_shape, 1},
};

static size_t random_mutation(Random *random) {
    uint32_t total = 0;
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(mutations); i++) {
        total += mutations[i].weight;
        chosen = below(random, total) < mutations[i].weight ? i : chosen;
    }
    return chosen;
}

// Whether it takes part in one of the rarer hazards.
static bool is_delicate(const Function *function, const Instr *instr, const Lanes *rewritten) {
    if (instr->flags & INSTR_WALL)
        return false;
    foreach_operand (operand, instr) {
        const Reg *reg = reg_of(function, operand);
        if (operand->flags & (OPERAND_THREAD_MASK | OPERAND_EARLY_CLOBBER) ||
            (is_def(operand) && reg->flags & REG_RESERVED) ||
            (instr->flags & INSTR_PER_THREAD && reg->file == FILE_SGPR && rewritten[operand->reg]))
            return true;
    }
    return instr->flags & INSTR_CROSS_THREAD ||
           (instr->flags & INSTR_LOAD && instr->flags & INSTR_REPEATABLE);
}

typedef LIST(Place) Places;

static Places find_delicate(Function *function) {
    Lanes *written = NEW(function->arena, Lanes, function->regs.count);
    Lanes *rewritten = NEW(function->arena, Lanes, function->regs.count);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_def (def, instr) {
                rewritten[def->reg] |= written[def->reg] & def->lanes;
                written[def->reg] |= def->lanes;
            }
        }
    }
    Places places = {0};
    foreach_block (block, function) {
        for (uint32_t i = 0; i < block->instrs.count; i++) {
            if (is_delicate(function, block->instrs.items[i], rewritten))
                PUSH(function->arena, places, (Place){block, i});
        }
    }
    return places;
}

const char *mutate(Function *function, Random *random) {
    enum { ATTEMPTS = 30 };
    size_t kind = random_mutation(random);
    Places delicate = chance(random, 40) ? find_delicate(function) : (Places){0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Mutator mutator = {.function = function, .random = random};
        mutator.place =
            delicate.count ? delicate.items[below(random, delicate.count)] : random_place(&mutator);
        mutator.instr = instr_at(mutator.place);
        if (mutator.instr->flags & INSTR_TERMINATOR && chance(random, 80))
            continue;
        if (mutations[kind].apply(&mutator))
            return arena_format(function->arena, "%s (instruction %u) in block %u %s",
                                mutator.instr->name, mutator.instr->origin,
                                block_id(function, mutator.place.block), mutations[kind].name);
    }
    return NULL;
}
