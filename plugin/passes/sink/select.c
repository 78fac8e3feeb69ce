// LLVM turns many choices on one uniform condition into a branch whose sides only copy. All the
// results are then live from the join on, and none can be made again. As selects they can.
#include "passes/sink/round.h"
#include "target/build.h"

// `arm` leads to the join alone. `other` is the second arm, or the block that skips `arm`.
typedef struct {
    uint32_t join, arm, other;
    uint32_t head;
} Fork;

typedef struct {
    Fork fork;
    const Access *in_arm, *in_other;
} Merge;

static uint32_t start_of(const Layout *layout, uint32_t block) {
    return layout->starts[layout->cfg->blocks[block].rank];
}

static uint32_t end_of(const Layout *layout, uint32_t block) {
    return start_of(layout, block) + layout->function->blocks.items[block].instrs.count;
}

static bool is_arm_of(const Function *function, uint32_t arm, uint32_t head) {
    const Block *block = &function->blocks.items[arm];
    return block->successors.count == 1 && block->predecessors.count == 1 &&
           block->predecessors.items[0] == head;
}

// The whole wave takes one side, under the exec that the join starts with.
static bool ends_uniformly(const Layout *layout, uint32_t block) {
    for (uint32_t at = layout->bodies[block].first; at < end_of(layout, block); at++) {
        if (writes_exec(layout->function, layout->positions[at].instr))
            return false;
    }
    return layout->bodies[block].open && !layout->bodies[block].hand_scheduled;
}

static bool find_fork(const Layout *layout, uint32_t join, Fork *fork) {
    const Function *function = layout->function;
    const IdList *from = &function->blocks.items[join].predecessors;
    if (!join || from->count != 2 || !layout->bodies[join].open ||
        layout->bodies[join].hand_scheduled || layout->bodies[join].first != start_of(layout, join))
        return false;
    uint32_t head = layout->cfg->blocks[join].idom;
    bool second = from->items[1] != head;
    *fork = (Fork){join, from->items[second], from->items[!second], head};
    return function->blocks.items[head].successors.count == 2 &&
           is_arm_of(function, fork->arm, head) &&
           (fork->other == head || is_arm_of(function, fork->other, head)) &&
           ends_uniformly(layout, fork->arm) && ends_uniformly(layout, fork->other);
}

static uint32_t origin_of(const Layout *layout, const Access *def) {
    return layout->positions[def->at].instr->origin;
}

// The block's last definition that ends any of the operand's lanes, or NULL. An `undef` holds no
// order in the scheduler, so this goes by the order that the checker will see: the first one.
static const Access *last_write(const Layout *layout, uint32_t block, const Operand *operand) {
    Accesses defs = layout->defs[operand->reg];
    const Access *last = NULL, *def = access_from(defs, start_of(layout, block));
    for (; def < defs.end && block_at(layout, def->at) == block; def++) {
        if ((def->operand->lanes & operand->lanes || def->operand->flags & OPERAND_UNDEF) &&
            (!last || origin_of(layout, def) > origin_of(layout, last)))
            last = def;
    }
    return last;
}

// A copy whose source both sides still have, unchanged, when they reach the join.
static const Access *closing_copy(const Layout *layout, const Fork *fork, uint32_t block,
                                  const Operand *result) {
    const Access *def = last_write(layout, block, result);
    if (!def || def->at < layout->bodies[block].first || def->operand->lanes != result->lanes)
        return NULL;
    const Instr *copy = layout->positions[def->at].instr;
    const Operand *source = &copy->operands[1];
    if (!is_selectable_copy(layout->function, copy) || source->effective != source->lanes ||
        last_write(layout, fork->arm, source))
        return NULL;
    const Access *overwritten = last_write(layout, fork->other, source);
    if (overwritten && (fork->other != fork->head ||
                        (block == fork->head && origin_of(layout, overwritten) >= copy->origin)))
        return NULL;
    return def;
}

typedef LIST(Merge) Merges;

static void find_merges(const Round *round, const Fork *fork, Merges *merges) {
    const Layout *layout = round->layout;
    uint32_t top = start_of(layout, fork->join);
    for (uint32_t at = start_of(layout, fork->arm); at < end_of(layout, fork->arm); at++) {
        const Instr *copy = layout->positions[at].instr;
        if (!is_selectable_copy(round->function, copy))
            continue;
        const Operand *result = &copy->operands[0];
        Merge merge = {*fork, closing_copy(layout, fork, fork->arm, result),
                       closing_copy(layout, fork, fork->other, result)};
        if (merge.in_arm && merge.in_other && merge.in_arm->at == at &&
            overflows(round, FILE_VGPR, top, round->regs[result->reg].end))
            PUSH(round->arena, *merges, merge);
    }
}

// The words by which keeping the copy's source to the last read of its result adds to the rest.
static int words_kept(const Round *round, const Access *def, Lanes *counted) {
    const Layout *layout = round->layout;
    const Operand *source = &layout->positions[def->at].instr->operands[1];
    Lanes lanes = source->lanes & ~counted[source->reg];
    if (round->regs[source->reg].end >= round->regs[def->operand->reg].end)
        return 0;
    counted[source->reg] |= lanes;
    return count_words(lanes);
}

static bool frees_registers(const Round *round, Merges merges) {
    Lanes *counted = NEW(round->arena, Lanes, round->function->regs.count);
    int freed = 0;
    foreach_item (merge, merges)
        freed += count_words(merge->in_arm->operand->lanes) -
                 words_kept(round, merge->in_arm, counted) -
                 words_kept(round, merge->in_other, counted);
    return freed > 0;
}

static void add_selects(Round *round, const Merge *merge, uint32_t mask) {
    const Layout *layout = round->layout;
    const Instr *copy = layout->positions[merge->in_arm->at].instr;
    for (int word = 0; word < count_words(copy->operands[0].lanes); word++) {
        Instr *select = new_select(round->function, layout->positions[merge->in_other->at].instr,
                                   copy, mask, word);
        select->origin = copy->origin;
        select->loc = copy->loc;
        round_insert(round, start_of(layout, merge->fork.join), select);
    }
    record_move(round, (SinkMove){.loc = copy->loc, .opcode = copy->name, .kind = MOVE_SELECTED});
}

void select_merged_copies(Round *round) {
    const Layout *layout = round->layout;
    Merges merges = {0};
    for (uint32_t join = 0; join < round->function->blocks.count; join++) {
        Fork fork;
        if (find_fork(layout, join, &fork))
            find_merges(round, &fork, &merges);
    }
    if (!merges.count || !frees_registers(round, merges))
        return;
    uint32_t join = NO_ID, mask = NO_ID;
    foreach_item (merge, merges) {
        if (join != merge->fork.join) {
            join = merge->fork.join;
            mask = add_select_mask(round->function);
            round_insert(round, layout->bodies[merge->fork.arm].last,
                         new_mask_setting(round->function, mask, true));
            round_insert(round, layout->bodies[merge->fork.other].last,
                         new_mask_setting(round->function, mask, false));
        }
        add_selects(round, merge, mask);
    }
}
