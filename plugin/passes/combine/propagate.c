// Copy propagation among registers that are defined once. Where the source's definition dominates
// the sum and the sum its readers, no thread can change the source in between.
#include "passes/combine.h"

#include "analysis/layout.h"
#include "target/moves.h"

#define PASS (pass_table[PASS_COMBINE].remark_name)

static bool has_sums_with_zero(const Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (adds_zero(function, instr))
                return true;
        }
    }
    return false;
}

static bool is_defined_once(const Layout *layout, uint32_t reg) {
    return layout->defs[reg].end - layout->defs[reg].begin == 1;
}

// NULL if the sum can go.
static const char *refusal_for(const Layout *layout, uint32_t at) {
    const Operand *sum = layout->positions[at].instr->operands, *source = sum + 1;
    if (layout->opaque_exec || !runs_in_body(layout, at) ||
        has_cross_thread_reader(layout, sum->reg))
        return "it depends on exec";
    bool dominated = is_defined_once(layout, sum->reg) && is_defined_once(layout, source->reg) &&
                     precedes(layout, layout->defs[source->reg].begin->at, at);
    for (const Access *use = layout->uses[sum->reg].begin; use < layout->uses[sum->reg].end; use++)
        dominated &= precedes(layout, at, use->at);
    return dominated ? NULL : "it or its source is merged with other values";
}

Function *propagate_copies(const PassContext *context, const Function *input) {
    if (!has_sums_with_zero(input) || !context->cfg->regular ||
        function_has(input, INSTR_WHOLE_WAVE))
        return NULL;
    ArenaMark mark = arena_mark(context->scratch);
    const Layout *layout = lay_out(context->scratch, input, context->cfg);
    uint32_t *sources = NEW(context->scratch, uint32_t, input->regs.count); // 1 + the register
    Function *function = function_share(input->arena, input);
    foreach_block (block, function)
        block->instrs.count = 0;
    int removed = 0, left = 0;
    const char *reason = NULL;
    for (uint32_t at = 0; at < layout->count; at++) {
        Instr *instr = layout->positions[at].instr;
        if (!instr)
            continue;
        bool is_copy = adds_zero(input, instr);
        const char *refusal = is_copy ? refusal_for(layout, at) : NULL;
        instr = instr_renamed(function->arena, instr, sources);
        if (is_copy && !refusal) {
            sources[instr->operands[0].reg] = 1 + instr->operands[1].reg;
            removed++;
            continue;
        }
        left += is_copy;
        reason = reason ? reason : refusal;
        PUSH(function->arena, function->blocks.items[block_at(layout, at)].instrs, instr);
    }
    arena_release(context->scratch, mark);
    if (left)
        remark(context->remarks, REMARK_MISSED, PASS, "NotPropagated", NULL,
               "left {Instructions:d} sum(s) with 0, the first because {Reason:s}", left, reason);
    if (!removed)
        return NULL;
    remark(context->remarks, REMARK_PASSED, PASS, "Propagated", NULL,
           "removed {Instructions:d} sum(s) with 0, such as the start of dynamic LDS", removed);
    remember_liveness(context->scratch, function);
    return function;
}
