#include "codegen/trial_log.h"

// Shapes are left out, since they hold addresses in one module.
static uint64_t hash_instr(uint64_t hash, const Instr *instr) {
    for (const char *letter = instr->name; *letter; letter++)
        hash = mix_hash(hash, (uint64_t)*letter);
    hash = mix_hash(hash, (uint64_t)instr->origin << 32 | instr->flags);
    hash = mix_hash(hash, (uint64_t)instr->reads << 32 | instr->writes);
    foreach_operand (operand, instr)
        hash =
            mix_hash(mix_hash(hash, (uint64_t)operand->reg << 8 | operand->flags), operand->lanes);
    for (int i = 0; i < instr->immediate_count; i++)
        hash = mix_hash(hash, (uint64_t)instr->immediates[i].value);
    return hash;
}

static uint64_t hash_function(uint64_t hash, const Function *function) {
    foreach_item (reg, function->regs)
        hash = mix_hash(hash, (uint64_t)reg->hint << 1 | reg->high);
    foreach_block (block, function) {
        hash = mix_hash(hash, (uint64_t)block->instrs.count << 32 | block->jump_pair);
        foreach_instr (instr, block)
            hash = hash_instr(hash, instr);
    }
    return hash;
}

uint64_t trial_key(const Function *lowered, const Trial *trial) {
    const Orders *orders = &trial->orders;
    const uint32_t words[] = {orders->own_clauses, orders->own_order, orders->vgprs,
                              orders->agprs,       orders->sgprs,     orders->min_waves};
    uint64_t hash = hash_function(0, lowered);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = mix_hash(hash, words[i]);
    return (trial->function ? hash_function(hash, trial->function) : hash) | 1;
}

const Figures *recall_trial(const TrialLog *log, uint64_t key) {
    return map_get(&log->figures, key);
}

void log_trial(TrialLog *log, uint64_t key, Figures figures) {
    figures = keep_figures(log->arena, figures);
    map_put(log->arena, &log->figures, key, DUPLICATE(log->arena, Figures, &figures, 1));
}
