// The reverse move: an instruction that ends more registers than it starts goes up to its operands.
// Within a region the scheduler does this, so only moves across walls and blocks are made here.
#include "passes/sink/slice.h"

enum { MOST_DOMINATORS = 32, MOST_BLOCKS = 512, MOST_MOVED = 24, LONGEST_SEARCH = 64 };

typedef struct {
    Round *round;
    uint32_t *sites;   // by position: where its instruction goes; 0 if it stays
    uint32_t *regions; // by position: the first position of its region
    // By register. Inline asm may start a load that other asm waits for, on any path.
    bool *from_asm;
} Hoister;

typedef struct {
    uint32_t at;
    uint32_t earliest; // site
    int ended[FILE_COUNT + 1];
    bool keeps_exec;
    uint32_t members[MOST_MOVED], count; // positions: its own, and of sources that come along
} Move;

// The first site behind every access of the lanes ahead of `at`, each taken where it is going.
static uint32_t site_behind(const Hoister *hoister, Accesses accesses, Lanes lanes, uint32_t at) {
    uint32_t site = 0;
    const Access *from = access_from(accesses, at);
    for (const Access *access = from; access > accesses.begin && access[-1].at >= site;) {
        access--;
        if (from - access > LONGEST_SEARCH)
            return access->at + 1;
        if (access->operand->effective & lanes)
            site =
                MAX(site, hoister->sites[access->at] ? hoister->sites[access->at] : access->at + 1);
    }
    return site;
}

static const Access *access_of(Accesses accesses, const Operand *operand, uint32_t at) {
    const Access *access = access_from(accesses, at);
    while (access->operand != operand)
        access++;
    return access;
}

static bool can_hoist_result(Hoister *hoister, const Move *move, const Operand *def, uint32_t at) {
    Round *round = hoister->round;
    if (reg_of(round->function, def)->flags & REG_PHYSICAL ||
        round_merged_lanes(round, def->reg) & def->effective)
        return false;
    if (move->keeps_exec || !(round->layout->positions[at].instr->flags & INSTR_PER_THREAD))
        return true;
    Accesses uses = round->layout->uses[def->reg];
    bool vector = is_vector(reg_of(round->function, def));
    const Access *first = access_from(uses, at + 1);
    for (const Access *use = first; use < uses.end; use++) {
        if (!vector || !reads_own_thread(round, use->operand, use->at, at))
            return false;
    }
    return true;
}

// A constant does, and so do the copies that fill the operands of a matrix product.
static bool comes_along(Hoister *hoister, const Move *move, Accesses defs, const Access *def) {
    const Layout *layout = hoister->round->layout;
    const Instr *instr = layout->positions[def->at].instr;
    bool constant = instr->operand_count == 1;
    bool simple = move->keeps_exec ? (constant || instr->flags & INSTR_COPY) &&
                                         def->at >= layout->bodies[block_at(layout, def->at)].first
                                   : constant && defs.end - defs.begin == 1;
    return simple && move->count < MOST_MOVED && !hoister->sites[def->at] &&
           !refusal_to_repeat(hoister->round, def->at) &&
           can_hoist_result(hoister, move, def->operand, def->at);
}

static bool weigh_instr(Hoister *hoister, Move *move, uint32_t at);

static bool weigh_source(Hoister *hoister, Move *move, const Operand *use, uint32_t at) {
    const Layout *layout = hoister->round->layout;
    const Reg *reg = reg_of(layout->function, use);
    if ((reg->flags & (REG_PHYSICAL | REG_RESERVED)) == REG_PHYSICAL || hoister->from_asm[use->reg])
        return false;
    Accesses defs = layout->defs[use->reg];
    Lanes brought = 0;
    const Access *from = access_from(defs, at);
    for (const Access *def = from; def > defs.begin && from - def < LONGEST_SEARCH;) {
        if (block_at(layout, (--def)->at) != block_at(layout, at))
            break;
        if (!(def->operand->effective & use->effective) || !comes_along(hoister, move, defs, def))
            continue;
        if (!weigh_instr(hoister, move, def->at))
            return false;
        brought |= def->operand->effective;
    }
    const Access *access = access_of(layout->uses[use->reg], use, at);
    bool repeated = access > layout->uses[use->reg].begin && access[-1].at == at &&
                    access[-1].last == access->last;
    uint32_t site = site_behind(hoister, defs, use->effective, at);
    if (access->last && !repeated && is_vector(reg)) {
        move->ended[reg->file] += count_words(access->last);
        if (access->last & ~brought)
            site = MAX(site, site_behind(hoister, layout->uses[use->reg], access->last, at));
    }
    move->earliest = MAX(move->earliest, site);
    return true;
}

// Adds the instruction to the move. Until that has a site, it counts as going to the first.
static bool weigh_instr(Hoister *hoister, Move *move, uint32_t at) {
    const Layout *layout = hoister->round->layout;
    const Instr *instr = layout->positions[at].instr;
    move->members[move->count++] = at;
    hoister->sites[at] = 1;
    foreach_use (use, instr) {
        if (use->effective && !weigh_source(hoister, move, use, at))
            return false;
    }
    foreach_def (def, instr) {
        const Access *access = access_of(layout->defs[def->reg], def, at);
        move->ended[reg_of(layout->function, def)->file] -=
            count_words(def->effective & ~access->last);
        uint32_t defs = site_behind(hoister, layout->defs[def->reg], def->effective, at);
        uint32_t uses = site_behind(hoister, layout->uses[def->reg], def->effective, at);
        move->earliest = MAX(move->earliest, MAX(defs, uses));
    }
    return move->earliest < hoister->regions[move->at];
}

static bool weigh_move(Hoister *hoister, Move *move) {
    bool possible = weigh_instr(hoister, move, move->at) && move->ended[FILE_VGPR] >= 0;
    for (uint32_t i = 0; i < move->count; i++)
        hoister->sites[move->members[i]] = 0;
    foreach_def (def, hoister->round->layout->positions[move->at].instr)
        possible = possible && can_hoist_result(hoister, move, def, move->at);
    return possible;
}

// The highest site from `earliest` on that every path to the instruction passes as often as it.
static uint32_t highest_site(const Layout *layout, const Move *move) {
    const Cfg *cfg = layout->cfg;
    uint32_t home = block_at(layout, move->at), site = move->at, block = home;
    if (move->at < layout->bodies[home].first)
        return site;
    for (int tried = 0; block != NO_ID && tried < MOST_DOMINATORS; tried++) {
        const Body *body = &layout->bodies[block];
        if (body->last < move->earliest || !loop_contains(cfg, loop_of(cfg, home), block))
            break;
        if (body->open && !body->hand_scheduled && loop_of(cfg, block) == loop_of(cfg, home))
            site = MAX(move->earliest, body->first);
        block = layout->opaque_exec ? NO_ID : cfg->blocks[block].idom;
    }
    return site;
}

// The same for a matrix product, which reads all threads' registers and so must keep its exec. Each
// path from the site has to come by its old place, within one trip of their loop.
static uint32_t highest_equivalent_site(const Layout *layout, const Move *move) {
    const Cfg *cfg = layout->cfg;
    uint32_t home = block_at(layout, move->at), site = move->at, lowest_target = NO_ID;
    const Body *own = &layout->bodies[home];
    if (layout->opaque_exec || own->hand_scheduled || site < own->first || site >= own->last)
        return site;
    uint32_t last = cfg->blocks[home].rank;
    uint32_t first = MAX(loop_of(cfg, home)->first, last - MIN(last, MOST_BLOCKS));
    for (uint32_t rank = last + 1; rank-- > first && layout->starts[rank + 1] > move->earliest;) {
        uint32_t block = cfg->order[rank];
        const IdList *targets = &layout->function->blocks.items[block].successors;
        bool bypasses = !targets->count;
        foreach_item (target, *targets) {
            bypasses |= cfg->blocks[*target].rank > last;
            if (block != home)
                lowest_target = MIN(lowest_target, cfg->blocks[*target].rank);
        }
        if (bypasses && block != home)
            break;
        const Body *body = &layout->bodies[block];
        if (lowest_target > rank && dominates(cfg, block, home) && body->open &&
            body->last >= move->earliest && !body->hand_scheduled &&
            loop_of(cfg, block) == loop_of(cfg, home))
            site = MAX(move->earliest, body->first);
    }
    return site;
}

static void relocate(Hoister *hoister, uint32_t at, uint32_t site) {
    if (at < site)
        return;
    hoister->sites[at] = site;
    hoister->round->removed[at] = true;
    const Instr *instr = hoister->round->layout->positions[at].instr;
    round_insert(hoister->round, site, instr_copy(hoister->round->function->arena, instr));
}

static void try_hoist(Hoister *hoister, uint32_t at) {
    Round *round = hoister->round;
    const Instr *instr = round->layout->positions[at].instr;

    bool product = instr && is_matrix_product(instr);
    Move move = {.at = at, .earliest = 1, .keeps_exec = product};
    if (!instr || instr->flags & INSTR_LOAD || (!product && refusal_to_repeat(round, at)) ||
        !weigh_move(hoister, &move))
        return;
    // A move that frees nothing is still made: it may be the first link of a chain.
    int freed = move.ended[FILE_VGPR];
    uint32_t site = (product ? highest_equivalent_site : highest_site)(round->layout, &move);
    bool vector_result = false;
    foreach_def (def, instr)
        vector_result |= is_vector(reg_of(round->function, def));
    if (!vector_result || site >= hoister->regions[at] || !overflows(round, FILE_VGPR, site, at))
        return;
    sort_positions(move.members, move.count);
    for (uint32_t i = 0; i < move.count; i++)
        relocate(hoister, move.members[i], site);
    range_add(&round->excess[FILE_VGPR], site, at, -freed);
    double cost = instr_cost(round->context, instr) *
                  MAX(frequency_at(round, site) - frequency_at(round, at), 0.0);
    record_move(round, (SinkMove){.loc = instr->loc,
                                  .opcode = instr->name,
                                  .kind = product ? MOVE_PRODUCT : MOVE_HOISTED,
                                  .file = FILE_VGPR,
                                  .stage = STAGE_CHEAP,
                                  .freed = freed,
                                  .cost = cost});
}

void hoist_consumers(Round *round) {
    const Layout *layout = round->layout;
    Hoister hoister = {round, NEW(round->arena, uint32_t, layout->count),
                       NEW(round->arena, uint32_t, layout->count),
                       NEW(round->arena, bool, round->function->regs.count)};
    for (const Position *at = layout->positions; at < layout->positions + layout->count; at++) {
        if (at->instr && at->instr->flags & INSTR_ASM) {
            foreach_def (def, at->instr)
                hoister.from_asm[def->reg] = true;
        }
    }
    for (uint32_t at = 1; at < layout->count; at++) {
        const Instr *previous = layout->positions[at - 1].instr;
        hoister.regions[at] =
            !previous || previous->flags & INSTR_WALL ? at : hoister.regions[at - 1];
        if (round->area[FILE_VGPR][at])
            try_hoist(&hoister, at);
    }
}
