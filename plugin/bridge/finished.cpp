#include "bridge/finished.h"
#include "bridge/copy.h"
#include "bridge/unwrap.h"

#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/PrintPasses.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

using namespace llvm;

struct FinishedCode {
    std::unique_ptr<Module> module; // unless it is the host's
    AttributeList attributes;       // with the orders of the trial
    MachineModuleInfo owner;
    std::unique_ptr<MachineFunction> function; // until it is installed
    // The kernel that it stands for, as it was.
    Function *kernel = nullptr;
    AttributeList ownAttributes;
    GlobalValue::LinkageTypes linkage = GlobalValue::ExternalLinkage;
    Comdat *comdat = nullptr;

    explicit FinishedCode(const MachineFunction &code)
        : attributes(code.getFunction().getAttributes()), owner(&code.getTarget()) {}
};

namespace {

// Labels, such as those of a long jump, belong to the assembler's context of the trial. Fake uses
// still have a pass to come.
bool isPortable(const MachineInstr &instr) {
    return !instr.isFakeUse() && !instr.getPreInstrSymbol() && !instr.getPostInstrSymbol() &&
           !instr.getPCSections() && !instr.getHeapAllocMarker() &&
           none_of(instr.operands(), [](const MachineOperand &operand) {
               return operand.isMCSymbol() || operand.isBlockAddress() || operand.isJTI() ||
                      operand.isCPI();
           });
}

// Only a spill's place is still of interest, for the comment on it.
MachinePointerInfo placeOf(MachineFunction &function, const MachineMemOperand &access) {
    const auto *slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(access.getPseudoValue());
    return slot ? MachinePointerInfo::getFixedStack(function, slot->getFrameIndex())
                : MachinePointerInfo(access.getAddrSpace());
}

// Shares no memory with its original.
MachineInstr *copyFinal(MachineFunction &to, const MachineInstr &instr) {
    MachineInstr *copy = to.CloneMachineInstr(&instr);
    for (MachineOperand &operand : copy->operands()) {
        if (operand.isSymbol())
            operand.ChangeToES(to.createExternalSymbolName(operand.getSymbolName()),
                               operand.getTargetFlags());
    }
    copy->setAsmPrinterFlag(instr.getAsmPrinterFlags());
    SmallVector<MachineMemOperand *, 2> accesses;
    for (const MachineMemOperand *access : instr.memoperands())
        accesses.push_back(
            to.getMachineMemOperand(access, placeOf(to, *access), access->getMemoryType()));
    copy->setMMRAMetadata(to, nullptr);
    copy->setMemRefs(to, accesses);
    return copy;
}

std::unique_ptr<MachineFunction> copyFinal(MachineFunction &from, Function &ir, MCContext &context,
                                           unsigned number) {
    auto to = std::make_unique<MachineFunction>(ir, from.getTarget(), from.getSubtarget(), context,
                                                number);
    copyFunction(from, *to, [&](const MachineInstr &instr) { return copyFinal(*to, instr); });
    for (const MCCFIInstruction &directive : from.getFrameInstructions())
        (void)to->addFrameInst(directive);
    return to;
}

bool allInstrs(const MachineFunction &function, function_ref<bool(const MachineInstr &)> holds) {
    return all_of(function,
                  [&](const MachineBasicBlock &block) { return all_of(block.instrs(), holds); });
}

bool isUsedByCallee(const User *user) {
    if (const auto *instr = dyn_cast<Instruction>(user))
        return instr->getFunction()->getCallingConv() != CallingConv::AMDGPU_KERNEL &&
               !instr->getFunction()->use_empty();
    return !isa<GlobalValue>(user) && any_of(user->users(), isUsedByCallee);
}

} // namespace

bool bridge_is_observed(LLVMContextRef context) {
    LLVMContext &host = *unwrap(context);
    return host.getDiagHandlerPtr()->isAnyRemarkEnabled() || host.getLLVMRemarkStreamer() ||
           host.getOptPassGate().isEnabled() || shouldPrintBeforeSomePass() ||
           shouldPrintAfterSomePass() || PrintChanged != ChangePrinter::None;
}

bool bridge_has_debug_records(LLVMValueRef function) {
    return any_of(instructions(*unwrap<Function>(function)),
                  [](const Instruction &instr) { return instr.hasDbgRecords(); });
}

FinishedCode *keepCode(MachineFunction &function) {
    if (!allInstrs(function, isPortable))
        return nullptr;
    auto *code = new FinishedCode(function);
    code->function = copyFinal(function, function.getFunction(), code->owner.getContext(), 0);
    return code;
}

void bridge_own_module(FinishedCode *code) {
    code->module.reset(code->function->getFunction().getParent());
}

bool bridge_callees_use_lds(LLVMModuleRef module) {
    return any_of(unwrap(module)->globals(), [](const GlobalVariable &variable) {
        return variable.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS &&
               any_of(variable.users(), isUsedByCallee);
    });
}

bool bridge_fits_module(const FinishedCode *code, LLVMValueRef kernel) {
    const Function &own = *unwrap<Function>(kernel);
    // To preload hidden arguments, LLVM replaces the function.
    if (code->attributes.hasAttrSomewhere(Attribute::InReg) &&
        code->module->getFunction("llvm.amdgcn.implicitarg.ptr"))
        return false;
    return allInstrs(*code->function, [&](const MachineInstr &instr) {
        return all_of(instr.operands(), [&](const MachineOperand &operand) {
            return !operand.isGlobal() ||
                   (operand.getGlobal()->getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS &&
                    own.getParent()->getNamedValue(operand.getGlobal()->getName()));
        });
    });
}

// Most passes on LLVM IR skip optnone. The verifier wants the rest with it.
void bridge_skip_until_emitted(FinishedCode *code, LLVMValueRef kernel) {
    Function &own = *(code->kernel = unwrap<Function>(kernel));
    code->ownAttributes = own.getAttributes();
    code->linkage = own.getLinkage();
    code->comdat = own.getComdat();
    for (Attribute::AttrKind kind : {Attribute::AlwaysInline, Attribute::OptimizeForSize,
                                     Attribute::MinSize, Attribute::OptimizeForDebugging})
        own.removeFnAttr(kind);
    own.addFnAttr(Attribute::OptimizeNone);
    own.addFnAttr(Attribute::NoInline);
}

void skipMachinePasses(FinishedCode &code) {
    code.kernel->setLinkage(GlobalValue::AvailableExternallyLinkage);
    code.kernel->setComdat(nullptr);
}

void installCode(FinishedCode &code, MachineModuleInfo &functions) {
    Function &kernel = *code.kernel;
    kernel.setLinkage(code.linkage);
    kernel.setComdat(code.comdat);
    kernel.setAttributes(code.attributes);
    unsigned number = functions.getOrCreateMachineFunction(kernel).getFunctionNumber();
    auto function = copyFinal(*code.function, kernel, functions.getContext(), number);
    code.function.reset();
    functions.deleteMachineFunctionFor(kernel);
    functions.insertFunction(kernel, std::move(function));
}

void bridge_free_code(FinishedCode *code) {
    if (code && code->kernel)
        code->kernel->setAttributes(code->ownAttributes);
    delete code;
}
