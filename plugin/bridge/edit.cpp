#include "bridge/unwrap.h"
#include "bridge/versions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

using namespace llvm;

unsigned bridge_add_reg_like(MachineFn *function, unsigned reg) {
    MachineRegisterInfo &regs = unwrap(function)->getRegInfo();
    Register fresh = regs.cloneVirtualRegister(reg);
    auto [kind, hint] = regs.getRegAllocationHint(reg);
    if (hint)
        regs.setRegAllocationHint(fresh, kind, hint);
    return fresh.id();
}

unsigned bridge_add_reg(MachineFn *function, unsigned class_id) {
    MachineFunction &mf = *unwrap(function);
    return mf.getRegInfo().createVirtualRegister(classOf(mf, class_id)).id();
}

void bridge_prefer(MachineFn *function, unsigned reg, unsigned first, bool high) {
    constexpr unsigned OwnKind = 0x5311; // a plain hint would yield to any copy
    MachineRegisterInfo &regs = unwrap(function)->getRegInfo();
    const TargetRegisterInfo &info = *regs.getTargetRegisterInfo();
    const TargetRegisterClass &members = *regs.getRegClass(reg);
    auto lowest = [&](MCRegister of) { return *info.regunits(of).begin(); };
    auto hint = [&](MCPhysReg candidate) {
        if (!members.contains(candidate) || (lowest(candidate) == lowest(first)) == high)
            return false;
        regs.setRegAllocationHint(reg, OwnKind, candidate);
        regs.addRegAllocationHint(reg, candidate);
        return true;
    };
    if (none_of(info.subregs_inclusive(first), hint))
        (void)any_of(info.superregs(first), hint);
}

void bridge_move_to_end(MachineBlock *block, MachineInst *instr) {
    MachineInstr *mi = unwrap(instr);
    if (mi->getParent())
        unwrap(block)->splice(unwrap(block)->end(), mi->getParent(), mi);
    else
        unwrap(block)->push_back(mi);
}

MachineInst *bridge_append_clone(MachineBlock *block, MachineInst *instr) {
    MachineInstr *clone = unwrap(block)->getParent()->CloneMachineInstr(unwrap(instr));
    clone->setDebugLoc(DebugLoc());
    unwrap(block)->push_back(clone);
    return wrap(clone);
}

MachineInst *bridge_append_instr(MachineBlock *block, unsigned opcode) {
    const TargetInstrInfo *instrs = unwrap(block)->getParent()->getSubtarget().getInstrInfo();
    return wrap(BuildMI(unwrap(block), DebugLoc(), instrs->get(opcode)).getInstr());
}

static SmallVector<unsigned> subRegistersOf(const MachineFunction &mf, unsigned reg,
                                            uint64_t lanes) {
    const TargetRegisterClass *owner = mf.getRegInfo().getRegClass(reg);
    SmallVector<unsigned> parts;
    if (LaneBitmask(lanes) == owner->getLaneMask())
        parts.push_back(0);
    else
        mf.getSubtarget().getRegisterInfo()->getCoveringSubRegIndexes(owner, LaneBitmask(lanes),
                                                                      parts);
    return parts;
}

void bridge_add_operand(MachineInst *instr, unsigned reg, uint64_t lanes, bool def, bool undef) {
    MachineFunction &mf = *unwrap(instr)->getMF();
    for (unsigned part : subRegistersOf(mf, reg, lanes))
        MachineInstrBuilder(mf, unwrap(instr))
            .addReg(reg, getDefRegState(def) | getUndefRegState(undef), part);
}

int bridge_add_spill_slot(MachineFn *function, unsigned words) {
    return unwrap(function)->getFrameInfo().CreateSpillStackObject(uint64_t{4} * words, Align(4));
}

void bridge_remove_spill_slot(MachineFn *function, int slot) {
    unwrap(function)->getFrameInfo().RemoveStackObject(slot);
}

MachineInst *bridge_append_spill_code(MachineBlock *block, bool store, int slot, unsigned reg,
                                      uint64_t lanes, bool undef) {
    MachineBasicBlock &mbb = *unwrap(block);
    const MachineFunction &mf = *mbb.getParent();
    const TargetRegisterClass *owner = mf.getRegInfo().getRegClass(reg);
    unsigned part = subRegistersOf(mf, reg, lanes).front();
    if (part)
        owner = mf.getSubtarget().getRegisterInfo()->getSubRegisterClass(owner, part);
    versions::accessStackSlot(mbb, store, reg, slot, owner);
    mbb.back().getOperand(0).setSubReg(part);
    mbb.back().getOperand(0).setIsUndef(undef);
    return wrap(&mbb.back());
}

void bridge_add_physical_use(MachineInst *instr, unsigned reg) {
    MachineInstrBuilder(*unwrap(instr)->getMF(), unwrap(instr)).addReg(reg, RegState::Undef);
}

void bridge_add_immediate(MachineInst *instr, int64_t value) {
    MachineInstrBuilder(*unwrap(instr)->getMF(), unwrap(instr)).addImm(value);
}

void bridge_constrain_operands(MachineInst *instr) {
    MachineFunction &mf = *unwrap(instr)->getMF();
    MachineRegisterInfo &regs = mf.getRegInfo();
    for (const MachineOperand &operand : unwrap(instr)->operands()) {
        if (operand.isReg() && operand.getReg().isVirtual())
            regs.setRegClass(operand.getReg(),
                             unwrap(instr)->getRegClassConstraintEffect(
                                 operand.getOperandNo(), regs.getRegClass(operand.getReg()),
                                 mf.getSubtarget().getInstrInfo(), regs.getTargetRegisterInfo()));
    }
}

void bridge_constrain_like(MachineFn *function, unsigned reg, unsigned like) {
    MachineRegisterInfo &regs = unwrap(function)->getRegInfo();
    regs.constrainRegClass(reg, regs.getRegClass(like));
}

void bridge_add_scratch_def(MachineInst *instr, unsigned reg) {
    MachineInstrBuilder(*unwrap(instr)->getMF(), unwrap(instr))
        .addReg(reg, RegState::ImplicitDefine | RegState::Dead | RegState::EarlyClobber);
}

void bridge_set_operand(MachineInst *instr, unsigned index, unsigned reg, bool undef) {
    unwrap(instr)->getOperand(index).setReg(reg);
    unwrap(instr)->getOperand(index).setIsUndef(undef);
}

void bridge_drop_last_operand(MachineInst *instr) {
    unwrap(instr)->removeOperand(unwrap(instr)->getNumOperands() - 1);
}

void bridge_forget_debug_values(MachineFn *function, unsigned reg) {
    unwrap(function)->getRegInfo().markUsesInDebugValueAsUndef(reg);
}

void bridge_detach(MachineInst *instr) {
    unwrap(instr)->removeFromParent();
}

void bridge_delete(MachineFn *function, MachineInst *instr) {
    unwrap(function)->deleteMachineInstr(unwrap(instr));
}

void normalizeOperands(MachineFunction &function) {
    // Putting every instruction in again sorts each register's list of operands.
    SmallVector<std::pair<MachineBasicBlock *, MachineInstr *>, 0> all;
    for (MachineBasicBlock &block : function) {
        while (!block.empty())
            all.emplace_back(&block, block.remove(&block.front()));
    }
    for (auto [block, instr] : all) {
        for (MachineOperand &operand : instr->operands()) {
            if (operand.isReg() && operand.isUse())
                operand.setIsKill(false);
            else if (operand.isReg() && operand.getReg().isVirtual())
                operand.setIsDead(false);
        }
        block->push_back(instr);
    }
}

void splitIntervals(MachineFunction &function, LiveIntervals &intervals) {
    const MachineRegisterInfo &regs = function.getRegInfo();
    for (unsigned index = 0, count = regs.getNumVirtRegs(); index < count; index++) {
        Register reg = Register::index2VirtReg(index);
        SmallVector<LiveInterval *> pieces;
        if (intervals.hasInterval(reg) && intervals.getInterval(reg).getNumValNums() > 1)
            intervals.splitSeparateComponents(intervals.getInterval(reg), pieces);
    }
}

void indexAdditions(MachineFunction &function, LiveIntervals &intervals) {
    SetVector<Register> touched;
    for (MachineBasicBlock &block : function) {
        for (MachineInstr &instr : block) {
            bool added = instr.isKill() && intervals.isNotInMIMap(instr);
            if (added)
                intervals.InsertMachineInstrInMaps(instr);
            for (const MachineOperand &operand : instr.operands()) {
                if (!added && !instr.isBranch())
                    break;
                if (operand.isReg() && operand.getReg().isVirtual())
                    touched.insert(operand.getReg());
            }
        }
    }
    for (Register reg : touched) {
        function.getRegInfo().clearKillFlags(reg);
        if (intervals.hasInterval(reg))
            intervals.removeInterval(reg);
        intervals.createAndComputeVirtRegInterval(reg);
    }
}
