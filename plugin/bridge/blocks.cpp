#include "bridge/blocks.h"
#include "bridge/unwrap.h"

#include <llvm/CodeGen/LiveRegUnits.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/RegisterScavenging.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

using namespace llvm;

static const TargetInstrInfo &instrInfo(const MachineBasicBlock &block) {
    return *block.getParent()->getSubtarget().getInstrInfo();
}

MachineBlock *bridge_block_of(MachineInst *instr) {
    return wrap(unwrap(instr)->getParent());
}

MachineBlock *bridge_previous_block(MachineBlock *block) {
    return wrap(unwrap(block)->getPrevNode());
}

unsigned bridge_block_padding(MachineBlock *block) {
    constexpr uint64_t InstrBytes = 4;
    return std::max(unwrap(block)->getAlignment().value(), InstrBytes) - InstrBytes;
}

MachineBlock *bridge_branch_target(MachineInst *instr) {
    const MachineInstr &mi = *unwrap(instr);
    bool direct = mi.isBranch() && !mi.isIndirectBranch() && mi.getOperand(0).isMBB();
    return direct ? wrap(mi.getOperand(0).getMBB()) : nullptr;
}

bool bridge_are_free_at(MachineBlock *block, unsigned reg, unsigned class_id) {
    const MachineFunction &mf = *unwrap(block)->getParent();
    LiveRegUnits live(*mf.getSubtarget().getRegisterInfo());
    live.addLiveIns(*unwrap(block));
    return live.available(reg) && any_of(*classOf(mf, class_id), [&](MCPhysReg member) {
               return !mf.getRegInfo().isReserved(member) && live.available(member);
           });
}

void bridge_split_behind(MachineInst *instr) {
    unwrap(instr)->getParent()->splitAt(*unwrap(instr));
}

static bool fallsThrough(const MachineBasicBlock &block) {
    auto last = block.getLastNonDebugInstr();
    return (last == block.end() || !last->isBarrier()) && block.getNextNode() &&
           block.isSuccessor(block.getNextNode());
}

MachineBlock *bridge_add_detour(MachineInst *branch, MachineBlock *after) {
    MachineBasicBlock &from = *unwrap(branch)->getParent(), &above = *unwrap(after);
    MachineBasicBlock *target = unwrap(bridge_branch_target(branch));
    MachineFunction &mf = *from.getParent();
    if (fallsThrough(above))
        instrInfo(above).insertUnconditionalBranch(above, above.getNextNode(), DebugLoc());
    MachineBasicBlock *detour = mf.CreateMachineBasicBlock(from.getBasicBlock());
    mf.insert(std::next(above.getIterator()), detour);
    for (const auto &live : target->liveins())
        detour->addLiveIn(live);
    detour->addSuccessor(target, BranchProbability::getOne());

    unwrap(branch)->getOperand(0).setMBB(detour);
    bool stillLeadsThere = (fallsThrough(from) && from.getNextNode() == target) ||
                           any_of(from.terminators(), [target](MachineInstr &other) {
                               return unwrap(bridge_branch_target(wrap(&other))) == target;
                           });
    if (stillLeadsThere)
        from.splitSuccessor(target, detour, true);
    else
        from.replaceSuccessor(target, detour);
    if (&from == &above && unwrap(branch)->isUnconditionalBranch())
        unwrap(branch)->eraseFromParent();
    return wrap(detour);
}

MachineInst *bridge_append_branch(MachineBlock *detour) {
    MachineBasicBlock &block = *unwrap(detour);
    instrInfo(block).insertUnconditionalBranch(block, *block.succ_begin(), DebugLoc());
    return wrap(&block.back());
}

void bridge_append_long_jump(MachineBlock *detour) {
    MachineBasicBlock &block = *unwrap(detour);
    MachineFunction &mf = *block.getParent();
    MachineBasicBlock *unused = mf.CreateMachineBasicBlock(); // for a spill, which is ruled out
    mf.push_back(unused);
    RegScavenger scavenger;
    instrInfo(block).insertIndirectBranch(block, **block.succ_begin(), *unused, DebugLoc(), 0,
                                          &scavenger);
    mf.erase(unused);
}

void bridge_move_to_front(MachineInst *instr) {
    MachineBasicBlock &block = *unwrap(instr)->getParent();
    block.splice(block.begin(), &block, unwrap(instr));
}

void bridge_move_ahead_of(MachineInst *instr, MachineInst *other) {
    unwrap(instr)->moveBefore(unwrap(other));
}

bool bridge_has_asm(MachineFn *function) {
    return any_of(*unwrap(function), [](const MachineBasicBlock &block) {
        return any_of(block, [](const MachineInstr &instr) { return instr.isInlineAsm(); });
    });
}

bool bridge_names_reg(MachineInst *instr, unsigned reg) {
    const TargetRegisterInfo *regs = unwrap(instr)->getMF()->getSubtarget().getRegisterInfo();
    return unwrap(instr)->readsRegister(reg, regs) || unwrap(instr)->modifiesRegister(reg, regs);
}
