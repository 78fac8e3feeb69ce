// Copies a machine function, at any stage behind instruction selection.
#ifndef SPILLWAY_BRIDGE_COPY_H
#define SPILLWAY_BRIDGE_COPY_H

#include <llvm/CodeGen/MachineFunction.h>

using InstrCopier = llvm::function_ref<llvm::MachineInstr *(const llvm::MachineInstr &)>;

// `to` is new, and has no information of the target's yet. Debug instructions are left out.
void copyFunction(llvm::MachineFunction &from, llvm::MachineFunction &to, InstrCopier copyInstr);

#endif
