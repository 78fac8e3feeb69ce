#include "bridge/copy.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

void copyFrame(const MachineFrameInfo &from, MachineFrameInfo &to) {
    for (int slot = -1; slot >= from.getObjectIndexBegin(); slot--)
        to.CreateFixedObject(from.getObjectSize(slot), 0, from.isImmutableObjectIndex(slot),
                             from.isAliasedObjectIndex(slot));
    for (int slot = from.getObjectIndexBegin(); slot < from.getObjectIndexEnd(); slot++) {
        if (slot >= 0 && from.isVariableSizedObjectIndex(slot))
            to.CreateVariableSizedObject(from.getObjectAlign(slot), from.getObjectAllocation(slot));
        else if (slot >= 0)
            to.CreateStackObject(from.getObjectSize(slot), from.getObjectAlign(slot),
                                 from.isSpillSlotObjectIndex(slot), from.getObjectAllocation(slot),
                                 from.getStackID(slot));
        if (!from.isDeadObjectIndex(slot))
            to.setObjectOffset(slot, from.getObjectOffset(slot));
    }
    for (int i = 0; i < from.getLocalFrameObjectCount(); i++)
        to.mapLocalFrameObject(from.getLocalFrameObjectMap(i).first,
                               from.getLocalFrameObjectMap(i).second);
    to.setLocalFrameSize(from.getLocalFrameSize());
    to.setLocalFrameMaxAlign(from.getLocalFrameMaxAlign());
    to.setUseLocalStackAllocationBlock(from.getUseLocalStackAllocationBlock());
    to.ensureMaxAlignment(from.getMaxAlign());
    to.setStackSize(from.getStackSize());
    to.setAdjustsStack(from.adjustsStack());
    to.setHasCalls(from.hasCalls());
    to.setHasTailCall(from.hasTailCall());
    to.setFrameAddressIsTaken(from.isFrameAddressTaken());
    to.setReturnAddressIsTaken(from.isReturnAddressTaken());
}

void copyRegisters(const MachineRegisterInfo &from, MachineRegisterInfo &to) {
    for (unsigned index = 0; index < from.getNumVirtRegs(); index++) {
        Register reg = to.createIncompleteVirtualRegister();
        if (const TargetRegisterClass *found = from.getRegClassOrNull(reg))
            to.setRegClass(reg, found);
        if (auto [kind, hint] = from.getRegAllocationHint(reg); hint)
            to.setRegAllocationHint(reg, kind, hint);
    }
    for (auto [physical, reg] : from.liveins())
        to.addLiveIn(physical, reg);
    // What calls overwrite. It can only be set through masks, which are not kept.
    const_cast<BitVector &>(to.getUsedPhysRegsMask()) = from.getUsedPhysRegsMask();
}

} // namespace

void copyFunction(MachineFunction &from, MachineFunction &to, InstrCopier copyInstr) {
    DenseMap<MachineBasicBlock *, MachineBasicBlock *> blocks;
    for (unsigned number = 0; number < from.getNumBlockIDs(); number++) {
        MachineBasicBlock *old = from.getBlockNumbered(number);
        MachineBasicBlock *block = to.CreateMachineBasicBlock(old ? old->getBasicBlock() : nullptr);
        to.push_back(block);
        if (old)
            blocks[old] = block;
        else
            block->eraseFromParent();
    }
    copyFrame(from.getFrameInfo(), to.getFrameInfo());
    copyRegisters(from.getRegInfo(), to.getRegInfo());
    for (MachineBasicBlock &old : from) {
        MachineBasicBlock *block = blocks[&old];
        to.splice(to.end(), block);
        block->setAlignment(old.getAlignment(), old.getMaxBytesForAlignment());
        for (auto next = old.succ_begin(); next != old.succ_end(); ++next)
            block->addSuccessor(blocks[*next], old.getSuccProbability(next));
        for (const auto &live : old.liveins())
            block->addLiveIn(live);
        for (const MachineInstr &instr :
             instructionsWithoutDebug(old.instr_begin(), old.instr_end())) {
            MachineInstr *copy = copyInstr(instr);
            for (MachineOperand &operand : copy->operands()) {
                if (operand.isMBB())
                    operand.setMBB(blocks[operand.getMBB()]);
            }
            block->push_back(copy);
            if (instr.isBundledWithPred())
                copy->bundleWithPred();
        }
    }
    // Their order sways the merging and duplication of tails.
    for (MachineBasicBlock &old : from)
        transform(old.predecessors(), blocks[&old]->pred_begin(),
                  [&](MachineBasicBlock *block) { return blocks[block]; });
    to.getProperties().reset().set(from.getProperties());
    to.setAlignment(from.getAlignment());
    to.setHasInlineAsm(from.hasInlineAsm());
    to.cloneInfoFrom(from, blocks);
    to.getTarget().registerMachineRegisterInfoCallback(to);
    to.getRegInfo().freezeReservedRegs();
}
