#include "target/build.h"

#include <string.h>

uint32_t add_stack_slot(Function *function, int words) {
    return add_reg(function,
                   (Reg){.lanes = lanes_of_words((unsigned)words), .file = FILE_NONE, .align = 1});
}

Instr *new_spill_code(Function *function, bool store, uint32_t slot, Operand value) {
    Instr *instr = instr_new(function->arena, store ? OPCODE_SPILL : OPCODE_RELOAD, 2);
    Lanes lanes = function->regs.items[slot].lanes;
    instr->flags = INSTR_PER_THREAD | INSTR_FRAME_INDEX | (store ? INSTR_STORE : INSTR_LOAD);
    *spill_slot(instr) = (Operand){lanes, lanes, slot, 1, store ? OPERAND_DEF : 0};
    *spilled_value(instr) = value;
    instr->operands[0].flags |= OPERAND_DEF;
    instr->unit = UNIT_VMEM;
    instr->slots = (uint8_t)count_words(lanes);
    instr->size = 8;
    return instr;
}

bool is_spill_code(const Instr *instr) {
    return instr->flags & INSTR_FRAME_INDEX && instr->origin == NO_ID &&
           instr->operand_count == 2 &&
           !strcmp(instr->name, instr->flags & INSTR_STORE ? OPCODE_SPILL : OPCODE_RELOAD);
}

static bool is_run_of_vgprs(const Function *function, const Operand *operand) {
    const Reg *reg = reg_of(function, operand);
    int first = __builtin_ctzll(operand->lanes);
    return reg->file == FILE_VGPR && !(reg->flags & REG_PHYSICAL) && first % 2 == 0 &&
           operand->lanes >> first == lanes_of_words((unsigned)count_words(operand->lanes));
}

bool is_selectable_copy(const Function *function, const Instr *instr) {
    const Operand *to = instr->operands, *from = to + 1;
    return function->facts.wave_size >= 32 && instr->operand_count == 2 &&
           (instr->flags & ~INSTR_DUAL_ISSUE) ==
               (INSTR_COPY | INSTR_PER_THREAD | INSTR_REPEATABLE) &&
           is_def(to) && !from->flags && is_run_of_vgprs(function, to) &&
           is_run_of_vgprs(function, from) && count_words(to->lanes) == count_words(from->lanes);
}

uint32_t add_select_mask(Function *function) {
    unsigned words = function->facts.wave_size / 32;
    return add_reg(
        function,
        (Reg){.lanes = lanes_of_words(words), .file = FILE_SGPR, .align = (uint8_t)words});
}

Instr *new_mask_setting(Function *function, uint32_t mask, bool full) {
    static const Immediate values[] = {{0, 1}, {-1, 1}};
    Lanes lanes = function->regs.items[mask].lanes;
    Instr *instr = instr_new(function->arena,
                             count_words(lanes) == 1 ? OPCODE_SET_MASK_32 : OPCODE_SET_MASK_64, 1);
    instr->operands[0] = (Operand){lanes, lanes, mask, 0, OPERAND_DEF};
    instr->immediates = &values[full];
    instr->immediate_count = 1;
    instr->flags = INSTR_REPEATABLE;
    instr->unit = UNIT_SALU;
    instr->size = 4;
    instr->latency = instr->slots = 1;
    return instr;
}

static Operand word_of(const Operand *operand, int word, uint16_t slot) {
    Lanes lanes = lanes_of_words(1) << (__builtin_ctzll(operand->lanes) + 2 * word);
    return (Operand){lanes, lanes, operand->reg, slot, operand->flags & OPERAND_DEF};
}

Instr *new_select(Function *function, const Instr *if_empty, const Instr *if_full, uint32_t mask,
                  int word) {
    static const Immediate no_modifiers[] = {{0, 1}, {0, 3}};
    Lanes mask_lanes = function->regs.items[mask].lanes;
    Instr *instr = instr_new(function->arena, OPCODE_SELECT, 4);
    instr->operands[0] = word_of(&if_full->operands[0], word, 0);
    instr->operands[1] = word_of(&if_empty->operands[1], word, 2);
    instr->operands[2] = word_of(&if_full->operands[1], word, 4);
    instr->operands[3] = (Operand){mask_lanes, mask_lanes, mask, 5, OPERAND_THREAD_MASK};
    instr->immediates = no_modifiers;
    instr->immediate_count = COUNT_OF(no_modifiers);
    instr->flags = if_full->flags & ~(INSTR_COPY | INSTR_DUAL_ISSUE);
    instr->unit = UNIT_VALU;
    instr->size = 8;
    instr->latency = if_full->latency;
    instr->slots = 1;
    return instr;
}

bool is_select(const Instr *instr) {
    return !strcmp(instr->name, OPCODE_SELECT);
}

bool sets_full_mask(const Instr *setting) {
    return setting->immediate_count == 1 && setting->immediates[0].value == -1;
}
