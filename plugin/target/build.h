// The instructions that passes may add, beside clones. None has an origin yet.
#ifndef SPILLWAY_TARGET_BUILD_H
#define SPILLWAY_TARGET_BUILD_H

#include "ir/ir.h"

#define OPCODE_KEEP_ALIVE "KILL"
#define OPCODE_SPILL "SPILL"
#define OPCODE_RELOAD "RELOAD"
#define OPCODE_SELECT "V_CNDMASK_B32_e64"
#define OPCODE_SET_MASK_32 "S_MOV_B32"
#define OPCODE_SET_MASK_64 "S_MOV_B64"

// A stack slot is a virtual register in no file. These move all of it from or to some lanes of a
// VGPR.
uint32_t add_stack_slot(Function *function, int words);
Instr *new_spill_code(Function *function, bool store, uint32_t slot, Operand value);
bool is_spill_code(const Instr *instr);

static inline bool is_stack_slot(const Reg *reg) {
    return reg->file == FILE_NONE && !(reg->flags & REG_PHYSICAL);
}

// Of spill code.
static inline Operand *spilled_value(const Instr *instr) {
    return &instr->operands[instr->flags & INSTR_STORE ? 1 : 0];
}

static inline Operand *spill_slot(const Instr *instr) {
    return &instr->operands[instr->flags & INSTR_STORE ? 0 : 1];
}

// With these, sink replaces copies that merge at a join.
bool is_selectable_copy(const Function *function, const Instr *instr);
uint32_t add_select_mask(Function *function);
Instr *new_mask_setting(Function *function, uint32_t mask, bool full);
// Of one word of the copies' result: from the source of `if_full`, or else of `if_empty`.
Instr *new_select(Function *function, const Instr *if_empty, const Instr *if_full, uint32_t mask,
                  int word);
bool is_select(const Instr *instr);
bool sets_full_mask(const Instr *setting);

#endif
