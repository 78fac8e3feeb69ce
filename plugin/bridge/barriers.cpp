// For as long as machine sinking runs, each block's last barrier has an empty store ahead of it.
#include "bridge/barriers.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace {

constexpr StringRef attribute = "spillway-hold-loads";
constexpr char emptyText[] = ""; // its address tells these stores from the author's inline asm

// The split barriers of gfx12 are only marked as convergent.
bool maySynchronize(const MachineInstr &instr) {
    return !instr.isTerminator() &&
           (instr.hasUnmodeledSideEffects() || (instr.isConvergent() && !instr.getNumDefs()));
}

bool addStore(MachineBasicBlock &block) {
    auto last = find_if(reverse(block), maySynchronize);
    if (last == block.rend() || last->mayStore() || last->isCall())
        return false;
    const TargetInstrInfo &instrs = *block.getParent()->getSubtarget().getInstrInfo();
    BuildMI(block, *last, DebugLoc(), instrs.get(TargetOpcode::INLINEASM))
        .addExternalSymbol(emptyText)
        .addImm(InlineAsm::Extra_HasSideEffects | InlineAsm::Extra_MayStore);
    return true;
}

bool removeStore(MachineBasicBlock &block) {
    auto store = find_if(block, [](const MachineInstr &instr) {
        return instr.isInlineAsm() && instr.getOperand(0).getSymbolName() == emptyText;
    });
    if (store == block.end())
        return false;
    store->eraseFromParent();
    return true;
}

template <bool (*edit)(MachineBasicBlock &)> struct InEachBlock : MachineFunctionPass {
    static inline char ID;

    InEachBlock() : MachineFunctionPass(ID) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }
    bool runOnMachineFunction(MachineFunction &function) override {
        return function.getFunction().hasFnAttribute(attribute) && count_if(function, edit);
    }
};

const RegisterPass<InEachBlock<addStore>> hold("spillway-hold-loads", "Spillway loads held");
const RegisterPass<InEachBlock<removeStore>> release("spillway-release-loads",
                                                     "Spillway loads released");

} // namespace

void addBarrierPasses(TargetPassConfig &config) {
    // The passes between these two run a second time later, and so cannot mark the place.
    config.insertPass(&OptimizePHIsLegacyID, &InEachBlock<addStore>::ID);
    config.insertPass(&MachineSinkingLegacyID, &InEachBlock<removeStore>::ID);
}

void bridge_hold_loads_at_barriers(LLVMValueRef function) {
    unwrap<Function>(function)->addFnAttr(attribute);
}
