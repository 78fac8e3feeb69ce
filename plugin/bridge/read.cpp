#include "bridge/unwrap.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/MachineStableHash.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSchedule.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

static const TargetInstrInfo &instrInfo(const MachineFunction *function) {
    return *function->getSubtarget().getInstrInfo();
}

static const TargetRegisterInfo &regInfo(const MachineFunction *function) {
    return *function->getSubtarget().getRegisterInfo();
}

const TargetRegisterClass *findClass(const MachineFunction &function, StringRef name) {
    for (const TargetRegisterClass *candidate : regInfo(&function).regclasses()) {
        if (name == regInfo(&function).getRegClassName(candidate))
            return candidate;
    }
    return nullptr;
}

MachineFnInfo bridge_describe_function(MachineFn *function) {
    MachineFunction &mf = *unwrap(function);
    StringRef processor = mf.getSubtarget().getCPU(),
              features = mf.getSubtarget().getFeatureString();
    return {wrap(&mf.getFunction()),
            processor.data(),
            features.data(),
            processor.size(),
            features.size(),
            mf.getNumBlockIDs(),
            mf.getRegInfo().getNumVirtRegs(),
            regInfo(&mf).getNumRegs(),
            mf.getTarget().getTargetTriple().isAMDGCN()};
}

bool bridge_has_abnormal_edges(MachineFn *function) {
    const MachineFunction &mf = *unwrap(function);
    return mf.exposesReturnsTwice() || any_of(mf, [](const MachineBasicBlock &block) {
               return block.isEHPad() || block.isInlineAsmBrIndirectTarget();
           });
}

bool bridge_has_features(MachineFn *function, const char *features) {
    return unwrap(function)->getSubtarget().checkFeatures(features);
}

char *bridge_target_info(MachineFn *function) {
    std::unique_ptr<yaml::MachineFunctionInfo> info(
        unwrap(function)->getTarget().convertFuncInfoToYAML(*unwrap(function)));
    std::string text;
    raw_string_ostream stream(text);
    yaml::Output output(stream);
    output << info;
    return LLVMCreateMessage(text.c_str());
}

bool bridge_branch_reaches(MachineFn *function, int64_t bytes) {
    return instrInfo(unwrap(function)).isBranchOffsetInRange(0, bytes);
}

uint64_t bridge_stack_size(MachineFn *function) {
    return unwrap(function)->getFrameInfo().getStackSize();
}

void bridge_block_frequencies(MachineFn *function, double *frequencies) {
    MachineDominatorTree dominators(*unwrap(function));
    MachineLoopInfo loops(dominators);
    MachineBranchProbabilityInfo probabilities;
    MachineBlockFrequencyInfo info(*unwrap(function), probabilities, loops);
    for (const MachineBasicBlock &block : *unwrap(function))
        frequencies[block.getNumber()] = info.getBlockFreqRelativeToEntryBlock(&block);
}

MachineBlock *bridge_next_block(MachineFn *function, MachineBlock *block) {
    if (block)
        return wrap(unwrap(block)->getNextNode());
    return unwrap(function)->empty() ? nullptr : wrap(&unwrap(function)->front());
}

MachineInst *bridge_next_instr(MachineBlock *block, MachineInst *instr) {
    auto next = instr ? std::next(unwrap(instr)->getIterator()) : unwrap(block)->instr_begin();
    return next == unwrap(block)->instr_end() ? nullptr : wrap(&*next);
}

unsigned bridge_block_number(MachineBlock *block) {
    return unwrap(block)->getNumber();
}

MachineBlock *bridge_successor(MachineBlock *block, unsigned index) {
    return index < unwrap(block)->succ_size() ? wrap(unwrap(block)->succ_begin()[index]) : nullptr;
}

MachineInstInfo bridge_describe_instr(MachineInst *instr) {
    const MachineInstr &mi = *unwrap(instr);
    return {instrInfo(mi.getMF()).getName(mi.getOpcode()).begin() /* NUL follows */,
            mi.getDesc().TSFlags,
            wrap(mi.getDebugLoc().getAsMDNode()),
            mi.getOpcode(),
            mi.getNumOperands(),
            mi.getNumMemOperands(),
            mi.isMetaInstruction(),
            mi.isBundle(),
            mi.isCopy(),
            mi.isTerminator(),
            mi.isCall(),
            mi.isInlineAsm(),
            mi.isConvergent(),
            mi.mayLoad(),
            mi.mayStore(),
            mi.mayRaiseFPException(),
            mi.hasOrderedMemoryRef() || mi.hasUnmodeledSideEffects()};
}

bool bridge_is_debug(MachineInst *instr) {
    return unwrap(instr)->isDebugOrPseudoInstr();
}

bool bridge_is_boundary(MachineInst *instr) {
    const MachineInstr &mi = *unwrap(instr);
    return instrInfo(mi.getMF()).isSchedulingBoundary(mi, mi.getParent(), *mi.getMF());
}

unsigned bridge_instr_size(MachineInst *instr) {
    return instrInfo(unwrap(instr)->getMF()).getInstSizeInBytes(*unwrap(instr));
}

unsigned bridge_instr_latency(MachineInst *instr) {
    TargetSchedModel model;
    model.init(&unwrap(instr)->getMF()->getSubtarget());
    return model.computeInstrLatency(unwrap(instr));
}

const char *bridge_variable_name(MachineInst *instr, size_t *length) {
    StringRef name =
        unwrap(instr)->isDebugValue() ? unwrap(instr)->getDebugVariable()->getName() : "";
    *length = name.size();
    return name.data();
}

MachineOperandInfo bridge_describe_operand(MachineInst *instr, unsigned index) {
    const MachineOperand &mo = unwrap(instr)->getOperand(index);
    MachineOperandInfo info = {};
    if (mo.isReg()) {
        const TargetRegisterInfo &regs = regInfo(unwrap(instr)->getMF());
        uint64_t lanes =
            mo.getSubReg() ? regs.getSubRegIndexLaneMask(mo.getSubReg()).getAsInteger() : 0;
        return {MACHINE_REG,  mo.getReg().id(), lanes,
                nullptr,      mo.isDef(),       mo.isImplicit(),
                mo.isUndef(), mo.isTied(),      mo.isEarlyClobber()};
    }
    info.kind = mo.isImm()       ? MACHINE_IMMEDIATE
                : mo.isMBB()     ? MACHINE_BLOCK
                : mo.isFI()      ? MACHINE_FRAME_INDEX
                : mo.isRegMask() ? MACHINE_CLOBBERS
                                 : MACHINE_OTHER;
    info.value = mo.isImm()   ? mo.getImm()
                 : mo.isMBB() ? mo.getMBB()->getNumber()
                              : stableHashValue(mo);
    info.global = mo.isGlobal() ? wrap(mo.getGlobal()) : nullptr;
    return info;
}

bool bridge_clobbers(MachineInst *instr, unsigned index, unsigned reg) {
    return unwrap(instr)->getOperand(index).clobbersPhysReg(reg);
}

MachineMemoryInfo bridge_describe_memory(MachineInst *instr, unsigned index) {
    const MachineMemOperand &access = *unwrap(instr)->memoperands()[index];
    return {access.getValue() ? wrap(getUnderlyingObject(access.getValue())) : nullptr,
            access.getAddrSpace(), access.isInvariant(), access.isDereferenceable()};
}

const char *bridge_class_name(MachineFn *function, unsigned reg, uint64_t *lanes) {
    const TargetRegisterClass *found = unwrap(function)->getRegInfo().getRegClassOrNull(reg);
    *lanes = found ? found->getLaneMask().getAsInteger() : 0;
    return found ? regInfo(unwrap(function)).getRegClassName(found) : nullptr;
}

unsigned bridge_reg_parts(MachineFn *function, unsigned reg, unsigned *parts, unsigned capacity) {
    unsigned count = 0;
    for (MCRegUnit unit : regInfo(unwrap(function)).regunits(reg)) {
        if (count < capacity)
            parts[count++] = *MCRegUnitRootIterator(unit, &regInfo(unwrap(function)));
    }
    return count;
}

const char *bridge_reg_name(MachineFn *function, unsigned reg) {
    return regInfo(unwrap(function)).getName(reg);
}

bool bridge_is_reserved(MachineFn *function, unsigned reg) {
    return unwrap(function)->getRegInfo().isReserved(reg);
}

unsigned bridge_count_allocatable(MachineFn *function, const char *class_name) {
    return count_if(*findClass(*unwrap(function), class_name),
                    [&](MCPhysReg reg) { return !bridge_is_reserved(function, reg); });
}

unsigned bridge_count_used(MachineFn *function, const char *class_name, unsigned limit) {
    ArrayRef<MCPhysReg> regs =
        findClass(*unwrap(function), class_name)->getRegisters().take_front(limit);
    while (!regs.empty() && !unwrap(function)->getRegInfo().isPhysRegUsed(regs.back(), true))
        regs = regs.drop_back();
    return regs.size();
}

unsigned bridge_number_option(const char *name) {
    return *static_cast<cl::opt<unsigned> *>(cl::getRegisteredOptions().lookup(name));
}

unsigned bridge_count_clobbered(MachineInst *instr, unsigned index, const char *class_name) {
    MachineFunction &mf = *unwrap(instr)->getMF();
    return count_if(*findClass(mf, class_name), [&](MCPhysReg reg) {
        return !mf.getRegInfo().isReserved(reg) && bridge_clobbers(instr, index, reg);
    });
}
