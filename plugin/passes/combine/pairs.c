// LLVM clears a tuple word by word, and often by copies of one zero. Where the second word of an
// aligned pair is cleared, one instruction clears both, and the first word's may then go.
#include "passes/combine.h"

#include "analysis/layout.h"
#include "passes/dead_code.h"
#include "target/moves.h"

#define PASS (pass_table[PASS_COMBINE].remark_name)

static bool may_have_pairs(const Function *function) {
    bool has_zero = false, has_tuple = false;
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            bool clears = clears_word(function, instr);
            has_zero |= clears;
            has_tuple |=
                (clears || copies_word(function, instr)) && partner_of(function, instr->operands);
        }
    }
    return has_zero && has_tuple;
}

// The position that has cleared the word as `at` finds it; or NO_ID. `clears` is by position.
static uint32_t cleared_at(const Layout *layout, const bool *clears, uint32_t reg, Lanes word,
                           uint32_t at) {
    const Access *def = reaching_def(layout, reg, &word, at);
    return def && clears[def->at] ? def->at : NO_ID;
}

static bool is_clearing(const Layout *layout, const bool *clears, uint32_t at) {
    const Instr *instr = layout->positions[at].instr;
    if (!instr || !runs_in_body(layout, at))
        return false;
    const Operand *source = instr->operands + 1;
    return clears_word(layout->function, instr) ||
           (copies_word(layout->function, instr) &&
            cleared_at(layout, clears, source->reg, source->lanes, at) != NO_ID);
}

// A zero from another block counts only if this is its copy. More threads may have got that one.
static uint32_t partner_cleared_at(const Layout *layout, const bool *clears, uint32_t at) {
    const Instr *instr = layout->positions[at].instr;
    const Operand *def = instr->operands;
    Lanes partner = partner_of(layout->function, def);
    uint32_t first = partner && !(def->flags & OPERAND_UNDEF)
                         ? cleared_at(layout, clears, def->reg, partner, at)
                         : NO_ID;
    if (first == NO_ID || block_at(layout, first) == block_at(layout, at))
        return first;
    return copies_partner(layout->function, instr) && !has_cross_thread_reader(layout, def->reg)
               ? first
               : NO_ID;
}

Function *pair_clearings(const PassContext *context, const Function *input) {
    if (!may_have_pairs(input) || !context->cfg->regular || function_has(input, INSTR_WHOLE_WAVE))
        return NULL;
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Layout *layout = lay_out(scratch, input, context->cfg);
    bool *clears = NEW(scratch, bool, layout->count), *paired = NEW(scratch, bool, layout->count);
    Function *function = function_share(input->arena, input);
    int pairs = 0;
    for (uint32_t at = 0; !layout->opaque_exec && at < layout->count; at++) {
        clears[at] = is_clearing(layout, clears, at);
        uint32_t first = clears[at] ? partner_cleared_at(layout, clears, at) : NO_ID;
        if (first == NO_ID || paired[first])
            continue;
        paired[first] = paired[at] = true;
        uint32_t block = block_at(layout, at);
        uint32_t start = layout->starts[context->cfg->blocks[block].rank];
        function->blocks.items[block].instrs.items[at - start] =
            new_pair_clearing(function->arena, function, layout->positions[at].instr);
        pairs++;
    }
    arena_release(scratch, mark);
    if (!pairs)
        return NULL;
    remove_dead_code(scratch, function, context->cfg);
    uint32_t saved = function_instr_count(input) - function_instr_count(function);
    if (!saved) {
        remark(context->remarks, REMARK_MISSED, PASS, "NotPaired", NULL,
               "left {Pairs:d} pair(s) of moves that clear VGPRs, since each first zero is read",
               pairs);
        return NULL;
    }
    remark(context->remarks, REMARK_PASSED, PASS, "Paired", NULL,
           "saved {Instructions:d} move(s) by clearing VGPRs in pairs", (int)saved);
    return function;
}
