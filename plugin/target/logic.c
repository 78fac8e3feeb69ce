#include "target/logic.h"

#include <string.h>

enum { PLAIN = INSTR_PER_THREAD | INSTR_REPEATABLE };

static const char *const opcodes[LOGIC_COUNT][2] = {
    [LOGIC_NOT] = {"V_NOT_B32_e64", "V_NOT_B32_e32"},
    [LOGIC_AND] = {"V_AND_B32_e64", "V_AND_B32_e32"},
    [LOGIC_OR] = {"V_OR_B32_e64", "V_OR_B32_e32"},
    [LOGIC_XOR] = {"V_XOR_B32_e64", "V_XOR_B32_e32"},
    [LOGIC_XNOR] = {"V_XNOR_B32_e64", "V_XNOR_B32_e32"},
    [LOGIC_BFI] = {OPCODE_BFI},
    [LOGIC_AND_OR] = {OPCODE_AND_OR},
    [LOGIC_OR3] = {OPCODE_OR3},
    [LOGIC_XOR3] = {OPCODE_XOR3},
};

bool is_plain_on_words(const Function *function, const Instr *instr) {
    if ((instr->flags & ~(INSTR_DUAL_ISSUE | INSTR_DUAL_SECOND)) != PLAIN || instr->shape ||
        instr->reads || instr->writes)
        return false;
    foreach_operand (operand, instr) {
        const Reg *reg = reg_of(function, operand);
        bool result = operand == instr->operands;
        if ((operand->flags & ~(result ? OPERAND_UNDEF : 0)) != (result ? OPERAND_DEF : 0) ||
            reg->flags & REG_PHYSICAL || count_words(operand->lanes) != 1 ||
            word_bits(operand->lanes) * 3 != operand->lanes ||
            (reg->file != FILE_VGPR && (result || reg->file != FILE_SGPR)))
            return false;
    }
    return true;
}

Logic logic_of(const Function *function, const Instr *instr) {
    if (instr->immediate_count || !is_plain_on_words(function, instr))
        return LOGIC_NONE;
    for (Logic logic = LOGIC_NOT; logic < LOGIC_COUNT; logic++) {
        int sources = logic >= LOGIC_BFI ? MOST_SOURCES : logic == LOGIC_NOT ? 1 : 2;
        for (int form = 0; instr->operand_count == 1 + sources && form < 2; form++) {
            if (opcodes[logic][form] && !strcmp(instr->name, opcodes[logic][form]))
                return logic;
        }
    }
    return LOGIC_NONE;
}

TruthTable input_table(int input) {
    static const TruthTable tables[MOST_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                   0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                   0xffff0000ffff0000, 0xffffffff00000000};
    return tables[input];
}

Instr *new_logic(Function *function, Logic logic, const Instr *old,
                 const Operand *const sources[MOST_SOURCES]) {
    Instr *instr = instr_new(function->arena, opcodes[logic][0], 1 + MOST_SOURCES);
    instr->operands[0] = old->operands[0];
    for (int i = 0; i < MOST_SOURCES; i++)
        instr->operands[1 + i] =
            (Operand){sources[i]->lanes, sources[i]->lanes, sources[i]->reg, (uint16_t)(1 + i), 0};
    instr->origin = old->origin;
    instr->loc = old->loc;
    instr->flags = PLAIN;
    instr->unit = old->unit;
    instr->size = 8;
    instr->latency = old->latency;
    instr->slots = old->slots;
    return instr;
}
