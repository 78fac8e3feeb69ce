#include "target/moves.h"

#include "target/build.h"
#include "target/logic.h"
#include "target/patterns.h"

#include <string.h>

static bool has_only_zeros(const Instr *instr) {
    for (int i = 0; i < instr->immediate_count; i++) {
        if (instr->immediates[i].value)
            return false;
    }
    return instr->immediate_count;
}

// The long form's second immediate would clamp.
bool adds_zero(const Function *function, const Instr *instr) {
    if (instr->operand_count != 2 || !has_only_zeros(instr) || !is_plain_on_words(function, instr))
        return false;
    foreach_operand (operand, instr) {
        const Reg *reg = reg_of(function, operand);
        if (reg->file != FILE_VGPR || operand->lanes != reg->lanes)
            return false;
    }
    return matches(instr->name, "V_ADD_U32_e32|V_ADD_U32_e64");
}

bool clears_word(const Function *function, const Instr *instr) {
    return instr->operand_count == 1 && has_only_zeros(instr) &&
           is_plain_on_words(function, instr) &&
           matches(instr->name, "V_MOV_B32_e32|AV_MOV_B32_IMM_PSEUDO");
}

bool copies_word(const Function *function, const Instr *instr) {
    return is_selectable_copy(function, instr) && count_words(instr->operands->lanes) == 1;
}

Lanes partner_of(const Function *function, const Operand *def) {
    const Reg *reg = reg_of(function, def);
    return reg->align < 2 ? 0 : reg->lanes & lanes_of_words(1) << (__builtin_ctzll(def->lanes) ^ 2);
}

bool copies_partner(const Function *function, const Instr *instr) {
    const Operand *to = instr->operands, *from = to + 1;
    return copies_word(function, instr) && from->reg == to->reg &&
           from->lanes == partner_of(function, to);
}

Instr *new_pair_clearing(Arena *arena, const Function *function, const Instr *old) {
    static const Immediate zero = {0, 1};
    Instr *instr = instr_new(arena, OPCODE_MOVE_PAIR, 1);
    Lanes partner = partner_of(function, old->operands);
    instr->operands[0] = old->operands[0];
    instr->operands[0].lanes |= partner;
    instr->operands[0].effective |= partner;
    instr->immediates = &zero;
    instr->immediate_count = 1;
    instr->origin = old->origin;
    instr->loc = old->loc;
    instr->flags = INSTR_PER_THREAD | INSTR_REPEATABLE;
    instr->unit = UNIT_VALU;
    instr->size = 8;
    instr->latency = instr->slots = 1;
    return instr;
}

bool clears_pair(const Instr *instr) {
    return instr->operand_count == 1 && has_only_zeros(instr) &&
           !strcmp(instr->name, OPCODE_MOVE_PAIR);
}

Instr *new_split_copy(Arena *arena, uint32_t to, uint32_t from) {
    Instr *instr = instr_new(arena, OPCODE_COPY, 2);
    Lanes word = lanes_of_words(1);
    instr->operands[0] = (Operand){word, word, to, 0, OPERAND_DEF};
    instr->operands[1] = (Operand){word, word, from, 1, 0};
    instr->flags = INSTR_COPY | INSTR_PER_THREAD | INSTR_REPEATABLE;
    instr->unit = UNIT_VALU;
    instr->size = 4;
    instr->latency = instr->slots = 1;
    return instr;
}

bool is_split_copy(const Function *function, const Instr *instr) {
    return instr->origin == NO_ID && copies_word(function, instr) && !instr->reads &&
           !instr->writes && !strcmp(instr->name, OPCODE_COPY);
}
