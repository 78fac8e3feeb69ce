#include "bridge/unwrap.h"
#include "bridge/versions.h"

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
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

static const TargetInstrInfo &instrInfo(const MachineFunction *function) {
    return *function->getSubtarget().getInstrInfo();
}

static const TargetRegisterInfo &regInfo(const MachineFunction *function) {
    return *function->getSubtarget().getRegisterInfo();
}

unsigned bridge_find_class(MachineFn *function, const char *name) {
    const TargetRegisterInfo &regs = regInfo(unwrap(function));
    for (unsigned id = 0; id < regs.getNumRegClasses(); id++) {
        if (!strcmp(name, regs.getRegClassName(regs.getRegClass(id))))
            return id + 1;
    }
    return 0;
}

unsigned bridge_find_reg(MachineFn *function, const char *name) {
    const TargetRegisterInfo &regs = regInfo(unwrap(function));
    for (unsigned reg = 1; reg < regs.getNumRegs(); reg++) {
        if (!strcmp(name, regs.getName(reg)))
            return reg;
    }
    return 0;
}

void bridge_find_opcodes(MachineFn *function, const char *const *names, unsigned *opcodes,
                         unsigned count) {
    const TargetInstrInfo &instrs = instrInfo(unwrap(function));
    StringMap<unsigned *> wanted;
    for (unsigned i = 0; i < count; i++)
        *(wanted[names[i]] = &opcodes[i]) = 0;
    for (unsigned opcode = 1; opcode < instrs.getNumOpcodes() && count; opcode++) {
        if (unsigned *found = wanted.lookup(instrs.getName(opcode))) {
            *found = opcode;
            count--;
        }
    }
}

bool bridge_has_pass(const char *name) {
    return findPass(name);
}

bool bridge_knows_feature(MachineFn *function, const char *name) {
    return any_of(unwrap(function)->getSubtarget().getAllProcessorFeatures(),
                  [name](const SubtargetFeatureKV &feature) {
                      return !strcmp(versions::featureName(feature), name);
                  });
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

char *bridge_target_info(MachineFn *function, bool with_defaults) {
    std::unique_ptr<yaml::MachineFunctionInfo> info(
        unwrap(function)->getTarget().convertFuncInfoToYAML(*unwrap(function)));
    std::string text;
    raw_string_ostream stream(text);
    yaml::Output output(stream);
    output.setWriteDefaultValues(with_defaults);
    output << info;
    return LLVMCreateMessage(text.c_str());
}

bool bridge_branch_reaches(MachineFn *function, int64_t bytes) {
    return instrInfo(unwrap(function)).isBranchOffsetInRange(0, bytes);
}

uint64_t bridge_stack_size(MachineFn *function) {
    return unwrap(function)->getFrameInfo().getStackSize();
}

unsigned bridge_count_saved(MachineFn *function, unsigned class_id) {
    const MachineFunction &mf = *unwrap(function);
    return count_if(mf.getFrameInfo().getCalleeSavedInfo(), [&](const CalleeSavedInfo &saved) {
        return classOf(mf, class_id)->contains(saved.getReg());
    });
}

void bridge_block_frequencies(MachineFn *function, double *frequencies, double *entries) {
    MachineDominatorTree dominators(*unwrap(function));
    MachineLoopInfo loops(dominators);
    MachineBranchProbabilityInfo probabilities;
    MachineBlockFrequencyInfo info(*unwrap(function), probabilities, loops);
    for (const MachineBasicBlock &block : *unwrap(function)) {
        double frequency = info.getBlockFreqRelativeToEntryBlock(&block);
        frequencies[block.getNumber()] = frequency;
        for (auto next = block.succ_begin(); next != block.succ_end(); ++next) {
            if (!dominators.dominates(*next, &block))
                entries[(*next)->getNumber()] += frequency *
                                                 block.getSuccProbability(next).getNumerator() /
                                                 BranchProbability::getDenominator();
        }
    }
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
            mi.isInsideBundle(),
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

const char *bridge_asm_text(MachineInst *instr) {
    return unwrap(instr)->getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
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
    info.kind = mo.isImm()        ? MACHINE_IMMEDIATE
                : mo.isMBB()      ? MACHINE_BLOCK
                : mo.isFI()       ? MACHINE_FRAME_INDEX
                : mo.isRegMask()  ? MACHINE_CLOBBERS
                : mo.isMetadata() ? MACHINE_METADATA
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
    MachineMemoryInfo info = {};
    info.address_space = access.getAddrSpace();
    info.invariant = access.isInvariant();
    info.dereferenceable = access.isDereferenceable();
    if (access.getSize().hasValue() && !access.getSize().isScalable())
        info.bytes = access.getSize().getValue().getFixedValue();
    if (const auto *slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(access.getPseudoValue()))
        info.spill =
            unwrap(instr)->getMF()->getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
    const Value *pointer = access.getValue();
    if (!pointer || !pointer->getType()->isPointerTy())
        return info;
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(pointer, objects);
    const DataLayout &layout = unwrap(instr)->getMF()->getDataLayout();
    info.object = objects.size() == 1 ? wrap(objects[0]) : nullptr;
    info.base = wrap(GetPointerBaseWithConstantOffset(pointer, info.offset, layout));
    info.offset += access.getOffset();
    info.pointer = wrap(pointer);
    info.pointer_offset = access.getOffset();
    return info;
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

unsigned bridge_class_member(MachineFn *function, unsigned class_id, unsigned place) {
    const TargetRegisterClass &members = *classOf(*unwrap(function), class_id);
    unsigned reg = place < members.getNumRegs() ? members.getRegister(place).id() : 0;
    return reg && versions::isNumbered(bridge_reg_name(function, reg)) ? reg : 0;
}

bool bridge_is_used(MachineFn *function, unsigned reg) {
    return unwrap(function)->getRegInfo().isPhysRegUsed(reg, true);
}

const uint16_t *bridge_callee_saved(MachineFn *function) {
    return unwrap(function)->getRegInfo().getCalleeSavedRegs();
}

const unsigned *bridge_number_option(const char *name) {
    auto *option = static_cast<cl::opt<unsigned> *>(cl::getRegisteredOptions().lookup(name));
    return option ? &option->getValue() : nullptr;
}
