// The instructions that passes may add, beside clones. None has an origin yet.
#ifndef SPILLWAY_TARGET_BUILD_H
#define SPILLWAY_TARGET_BUILD_H

#include "ir/ir.h"

#define OPCODE_KEEP_ALIVE "KILL"
#define OPCODE_COPY "COPY"
#define OPCODE_SELECT "V_CNDMASK_B32_e64"
#define OPCODE_SET_MASK_32 "S_MOV_B32"
#define OPCODE_SET_MASK_64 "S_MOV_B64"

// Of vector registers; both operands have the same number of lanes.
Instr *new_copy(Function *function, Operand to, Operand from);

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
