// Two blocks lead to a join, and each ends with a register holding a copy of some source. If one
// also sets a mask to all threads and the other to none, a select of the two sources at the top of
// the join writes what the register holds already. So the original with those added computes the
// same, and it is what the changed function is held against.
#include "check/proof.h"
#include "target/build.h"

#define NO_LINE (NO_ID - 1) // an origin that prove_effects refuses

typedef LIST(Instr *) Instrs;

typedef struct {
    Instr *setting;        // of a mask, ahead of the terminators
    Instrs selects;        // at the top
    uint32_t exec_settled; // the first line behind its last write of exec
} Additions;

typedef struct {
    const Listing *before;
    Function *extended;
    Additions *blocks;
    uint32_t *first_select; // by line of a copy: 1 + its place among the selects of the join
} Extender;

static bool stands_for_copy(const Proof *proof, const Instr *instr) {
    return instr->origin < proof->before.count &&
           proof->before.lines[instr->origin].instr->flags & INSTR_COPY && is_select(instr);
}

// The last line of the block that overwrites any of the operand's lanes, or NO_ID.
static uint32_t last_write(const Listing *listing, uint32_t block, const Operand *operand) {
    for (uint32_t i = listing->first[operand->reg + 1]; i-- > listing->first[operand->reg];) {
        Mention mention = listing->mentions[i];
        const Operand *def = mentioned(listing, mention);
        if (listing->lines[mention.line].block == block && is_def(def) &&
            (def->lanes & operand->lanes || def->flags & OPERAND_UNDEF))
            return mention.line;
    }
    return NO_ID;
}

// The copy whose source and result both hold still, under one exec, to the end of the block.
static const Instr *closing_copy(const Extender *extender, uint32_t block, const Operand *result) {
    const Listing *before = extender->before;
    uint32_t line = last_write(before, block, result);
    if (line == NO_ID || line < extender->blocks[block].exec_settled)
        return NULL;
    const Instr *copy = before->lines[line].instr;
    if (!is_selectable_copy(before->function, copy) || copy->operands[0].lanes != result->lanes)
        return NULL;
    uint32_t overwritten = last_write(before, block, &copy->operands[1]);
    return overwritten == NO_ID || overwritten < line ? copy : NULL;
}

static uint32_t join_behind(const Listing *before, uint32_t line) {
    const IdList *next = &before->function->blocks.items[before->lines[line].block].successors;
    return next->count == 1 ? next->items[0] : NO_ID;
}

static bool add_selects(Extender *extender, uint32_t line) {
    Function *extended = extender->extended;
    const Instr *copy = extender->before->lines[line].instr;
    uint32_t arm = extender->before->lines[line].block, join = join_behind(extender->before, line);
    // The entry is also reached from outside.
    if (join == NO_ID || !join || extended->blocks.items[join].predecessors.count != 2 ||
        !is_selectable_copy(extended, copy))
        return false;
    const uint32_t *from = extended->blocks.items[join].predecessors.items;
    uint32_t other = from[from[0] == arm];
    const Instr *other_copy = closing_copy(extender, other, &copy->operands[0]);
    if (other == arm || !other_copy || closing_copy(extender, arm, &copy->operands[0]) != copy)
        return false;
    Instr **full = &extender->blocks[arm].setting, **empty = &extender->blocks[other].setting;
    if (!*full && !*empty) {
        uint32_t mask = add_select_mask(extended);
        *full = new_mask_setting(extended, mask, true);
        *empty = new_mask_setting(extended, mask, false);
    }
    if (!*full || !*empty || !sets_full_mask(*full) ||
        (*full)->operands[0].reg != (*empty)->operands[0].reg)
        return false;
    Instrs *selects = &extender->blocks[join].selects;
    extender->first_select[line] = selects->count + 1;
    for (int word = 0; word < count_words(copy->operands[0].lanes); word++)
        PUSH(extended->arena, *selects,
             new_select(extended, other_copy, copy, (*full)->operands[0].reg, word));
    return true;
}

// Returns the instructions that the original had, in their order.
static Instrs insert_additions(const Extender *extender) {
    Function *extended = extender->extended;
    Instrs originals = {0};
    foreach_block (block, extended) {
        const Additions *additions = &extender->blocks[block_id(extended, block)];
        Block old = *block;
        Instr *setting = additions->setting;
        block->instrs.items = NULL;
        block->instrs.count = block->instrs.capacity = 0;
        foreach_item (select, additions->selects)
            PUSH(extended->arena, block->instrs, *select);
        foreach_instr (instr, &old) {
            if (setting && instr->flags & INSTR_TERMINATOR) {
                PUSH(extended->arena, block->instrs, setting);
                setting = NULL;
            }
            PUSH(extended->arena, block->instrs, instr);
            PUSH(extended->arena, originals, instr);
        }
        if (setting)
            PUSH(extended->arena, block->instrs, setting);
    }
    function_reset_origins(extended);
    return originals;
}

static uint32_t origin_of_select(const Extender *extender, const Instr *select) {
    Lanes whole = extender->before->lines[select->origin].instr->operands[0].lanes;
    if (!select->operand_count || select->operands[0].lanes & ~whole)
        return NO_LINE;
    int word = (__builtin_ctzll(select->operands[0].lanes) - __builtin_ctzll(whole)) / 2;
    const Instrs *selects =
        &extender->blocks[join_behind(extender->before, select->origin)].selects;
    return selects->items[extender->first_select[select->origin] - 1 + word]->origin;
}

static Function *with_extended_origins(const Proof *proof, const Extender *extender,
                                       Instrs originals) {
    Function *after = function_copy(proof->arena, proof->after.function);
    foreach_block (block, after) {
        const Instr *setting = extender->blocks[block_id(after, block)].setting;
        foreach_instr (instr, block) {
            if (stands_for_copy(proof, instr))
                instr->origin = origin_of_select(extender, instr);
            else if (instr->origin < originals.count)
                instr->origin = originals.items[instr->origin]->origin;
            else if (instr->origin != NO_ID)
                instr->origin = NO_LINE;
            else if (setting && !(instr->flags & (INSTR_KEEP_ALIVE | INSTR_COPY)) &&
                     !is_spill_code(instr))
                instr->origin = setting->origin;
        }
    }
    return after;
}

static Extender extender_new(const Proof *proof) {
    const Listing *before = &proof->before;
    Extender extender = {before, function_copy(proof->arena, before->function),
                         NEW(proof->arena, Additions, before->function->blocks.count),
                         NEW(proof->arena, uint32_t, before->count)};
    for (uint32_t line = 0; line < before->count; line++) {
        if (writes_exec(before->function, before->lines[line].instr))
            extender.blocks[before->lines[line].block].exec_settled = line + 1;
    }
    return extender;
}

const char *prove_selects(Proof *proof) {
    Extender extender = {0};
    for (uint32_t line = 0; line < proof->after.count; line++) {
        const Instr *instr = proof->after.lines[line].instr;
        if (!stands_for_copy(proof, instr))
            continue;
        if (!extender.extended)
            extender = extender_new(proof);
        if (!extender.first_select[instr->origin] && !add_selects(&extender, instr->origin))
            return object_to(proof, line, "selects what its join does not get from two copies");
    }
    if (!extender.extended)
        return NULL;
    Function *after = with_extended_origins(proof, &extender, insert_additions(&extender));
    proof->before = list_function(proof->arena, extender.extended);
    proof->after = list_function(proof->arena, after);
    return NULL;
}
