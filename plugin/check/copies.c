// Let a sum with 0 and its source be defined once each, the source on every path to the sum, and
// the sum on every path to its readers. A thread that has changed the source then makes the sum
// again before it reads it, so it always finds the same in both. The original with the source in
// the readers' place computes the same, and it is what the changed function is held against.
#include "check/flow.h"
#include "check/proof.h"
#include "target/moves.h"

// The line of the register's only definition, or NO_ID.
static uint32_t only_def(const Listing *listing, uint32_t reg) {
    uint32_t line = NO_ID;
    for (uint32_t i = listing->first[reg]; i < listing->first[reg + 1]; i++) {
        if (!is_def(mentioned(listing, listing->mentions[i])))
            continue;
        if (line != NO_ID)
            return NO_ID;
        line = listing->mentions[i].line;
    }
    return line;
}

static bool always_follows(const Listing *listing, Flow *flow, uint32_t first, uint32_t then) {
    uint32_t from = listing->lines[first].block, to = listing->lines[then].block;
    return from == to ? first < then : always_passes(flow, from, to);
}

static bool equals_its_source(const Listing *listing, Flow *flow, uint32_t line) {
    const Operand *sum = listing->lines[line].instr->operands;
    uint32_t made = only_def(listing, sum[1].reg);
    if (!listing->lines[line].in_body || only_def(listing, sum->reg) != line || made == NO_ID ||
        !always_follows(listing, flow, made, line))
        return false;
    for (uint32_t i = listing->first[sum->reg]; i < listing->first[sum->reg + 1]; i++) {
        Mention use = listing->mentions[i];
        if (mentioned(listing, use) != sum && !always_follows(listing, flow, line, use.line))
            return false;
    }
    return !is_read_by_other_threads(listing, sum->reg);
}

// By register: 1 + the one that can stand for it, where its sum is gone. NULL if there is none.
static uint32_t *find_stand_ins(const Proof *proof) {
    const Listing *before = &proof->before;
    bool *remains = NEW(proof->arena, bool, before->count);
    for (uint32_t line = 0; line < proof->after.count; line++) {
        if (proof->after.lines[line].instr->origin < before->count)
            remains[proof->after.lines[line].instr->origin] = true;
    }
    uint32_t *sources = NULL;
    Flow flow = {0};
    for (uint32_t line = 0; line < before->count; line++) {
        const Instr *instr = before->lines[line].instr;
        if (before->has_opaque || instr->flags & INSTR_WHOLE_WAVE)
            return NULL;
        if (remains[line] || !adds_zero(before->function, instr))
            continue;
        if (!sources) {
            sources = NEW(proof->arena, uint32_t, before->function->regs.count);
            flow = trace_flow(proof->arena, before->function);
        }
        // Every path passes anything on its way to a block that none reaches.
        if (flow.found[before->lines[line].block] && equals_its_source(before, &flow, line))
            sources[instr->operands[0].reg] = 1 + instr->operands[1].reg;
    }
    return sources;
}

void propagate_sums(Proof *proof) {
    const uint32_t *sources = find_stand_ins(proof);
    if (!sources)
        return;
    Function *function = function_copy(proof->arena, proof->before.function);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_use (use, instr) {
                while (sources[use->reg])
                    use->reg = sources[use->reg] - 1;
            }
        }
    }
    proof->before = list_function(proof->arena, function);
}
