// What the bridge's own files share.
#ifndef SPILLWAY_BRIDGE_UNWRAP_H
#define SPILLWAY_BRIDGE_UNWRAP_H

#include "bridge/hooks.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CBindingWrapping.h>

namespace llvm {
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineFunction, MachineFn *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineBasicBlock, MachineBlock *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(MachineInstr, MachineInst *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(SlotIndexes, MachineIndexes *)
} // namespace llvm

// Classes are numbered from 1.
inline const llvm::TargetRegisterClass *classOf(const llvm::MachineFunction &function,
                                                unsigned id) {
    return function.getSubtarget().getRegisterInfo()->getRegClass(id - 1);
}

inline const llvm::PassInfo *findPass(llvm::StringRef name) {
    return llvm::PassRegistry::getPassRegistry()->getPassInfo(name);
}

// Each stage, with the pass that it follows.
llvm::SmallVector<std::pair<llvm::AnalysisID, LateStage>> lateStages();

// If the pass is the one that holds the session, has it use this one instead of a new one.
void lendSession(llvm::Pass &pass, Session *session);

// NULL if the function's final code cannot move to another.
FinishedCode *keepCode(llvm::MachineFunction &function);
// For the kernel of bridge_skip_until_emitted. It changes the linkage, and so must wait until the
// assembly printer has looked the module over.
void skipMachinePasses(FinishedCode &code);
// Makes it the machine function of the kernel that was skipped for it.
void installCode(FinishedCode &code, llvm::MachineModuleInfo &functions);

// An edited function needs the first ahead of a fresh analysis of liveness, and the second behind
// it. That leaves one state, whatever the history, so a copy compiled on trial gives the same code.
void normalizeOperands(llvm::MachineFunction &function);
void splitIntervals(llvm::MachineFunction &function, llvm::LiveIntervals &intervals);
// Enough where only reads and unread definitions were added.
void indexAdditions(llvm::MachineFunction &function, llvm::LiveIntervals &intervals);

// Runs a pass that needs no analysis, outside any pass manager.
inline bool runMachinePass(llvm::Pass &pass, llvm::MachineFunction &function) {
    struct Opened : llvm::MachineFunctionPass {
        using MachineFunctionPass::runOnMachineFunction;
    };
    return (static_cast<llvm::MachineFunctionPass &>(pass).*
            &Opened::runOnMachineFunction)(function);
}

#endif
