// Edits of the control flow of finished code, which has physical registers and live-in lists.
#ifndef SPILLWAY_BRIDGE_BLOCKS_H
#define SPILLWAY_BRIDGE_BLOCKS_H

#include "bridge/machine.h"

LLVM_C_EXTERN_C_BEGIN

MachineBlock *bridge_block_of(MachineInst *instr);
MachineBlock *bridge_previous_block(MachineBlock *block);
// The most padding that may stand ahead of it, in bytes.
unsigned bridge_block_padding(MachineBlock *block);
// NULL unless it is a direct branch.
MachineBlock *bridge_branch_target(MachineInst *instr);
// Whether `reg` and some register of the class hold nothing on the way into the block.
bool bridge_are_free_at(MachineBlock *block, unsigned reg, unsigned class_id);

// Ends its block behind the instruction, which is no terminator.
void bridge_split_behind(MachineInst *instr);
// Puts an empty block behind `after`, and leads the branch there instead of to its target, which
// becomes the successor of the new block. Code that fell through branches around it.
MachineBlock *bridge_add_detour(MachineInst *branch, MachineBlock *after);
// These end a block of bridge_add_detour. The long jump needs it empty.
MachineInst *bridge_append_branch(MachineBlock *detour);
void bridge_append_long_jump(MachineBlock *detour);
void bridge_move_to_front(MachineInst *instr);
void bridge_move_ahead_of(MachineInst *instr, MachineInst *other);

bool bridge_has_asm(MachineFn *function);
// Whether it reads or writes any part of a physical register.
bool bridge_names_reg(MachineInst *instr, unsigned reg);

LLVM_C_EXTERN_C_END

#endif
