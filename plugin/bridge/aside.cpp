#include "bridge/aside.h"
#include "bridge/isolation.h"
#include "bridge/unwrap.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace {

void copyUseOrder(const Value &value, const ValueToValueMapTy &map) {
    if (!value.hasNUsesOrMore(2))
        return;
    // Setting a use puts it first.
    auto uses = to_vector(make_pointer_range(value.uses()));
    for (const Use *use : reverse(uses)) {
        if (auto *user = dyn_cast_or_null<Instruction>(map.lookup(use->getUser())))
            user->setOperand(use->getOperandNo(), user->getOperand(use->getOperandNo()));
    }
}

// The order of a value's uses sways LLVM's passes.
void copyUseOrders(const Function &function, const ValueToValueMapTy &map) {
    for (const Argument &argument : function.args())
        copyUseOrder(argument, map);
    for (const BasicBlock &block : function) {
        copyUseOrder(block, map);
        for (const Instruction &instr : block)
            copyUseOrder(instr, map);
    }
}

// Copies each global when it is first referred to, so that the work follows the kernel's size and
// not the module's.
struct Copier : ValueMaterializer {
    Module &into;
    SmallVector<std::pair<const GlobalValue *, GlobalValue *>> unfinished;

    explicit Copier(Module &into) : into(into) {}
    Value *materialize(Value *value) override {
        GlobalValue *copy = nullptr;
        if (auto *function = dyn_cast<Function>(value)) {
            auto *fresh = Function::Create(function->getFunctionType(), function->getLinkage(),
                                           function->getAddressSpace(), function->getName(), &into);
            fresh->copyAttributesFrom(function);
            copy = fresh;
        } else if (auto *variable = dyn_cast<GlobalVariable>(value)) {
            auto *fresh =
                new GlobalVariable(into, variable->getValueType(), variable->isConstant(),
                                   variable->getLinkage(), nullptr, variable->getName(), nullptr,
                                   variable->getThreadLocalMode(), variable->getAddressSpace());
            fresh->copyAttributesFrom(variable);
            if (MDNode *place = variable->getMetadata(LLVMContext::MD_absolute_symbol))
                fresh->setMetadata(LLVMContext::MD_absolute_symbol, place);
            copy = fresh;
        } else if (auto *other = dyn_cast<GlobalValue>(value)) {
            copy = GlobalAlias::create(other->getValueType(), other->getAddressSpace(),
                                       other->getLinkage(), other->getName(), &into);
        }
        if (copy)
            unfinished.emplace_back(cast<GlobalValue>(value), copy);
        return copy;
    }

    void finish(const GlobalValue &from, GlobalValue &to, ValueToValueMapTy &map) {
        if (from.isDeclaration())
            return;
        if (const auto *function = dyn_cast<Function>(&from)) {
            for (auto [old, fresh] : zip(function->args(), cast<Function>(to).args())) {
                fresh.setName(old.getName());
                map[&old] = &fresh;
            }
            SmallVector<ReturnInst *> returns;
            // CloneFunctionInto would make another subprogram, and code would describe that one.
            auto &fresh = cast<Function>(to);
            CloneFunctionAttributesInto(&fresh, function, map, false, nullptr, this);
            CloneFunctionMetadataInto(fresh, *function, map, RF_NoModuleLevelChanges, nullptr,
                                      this);
            CloneFunctionBodyInto(fresh, *function, map, RF_NoModuleLevelChanges, returns, "",
                                  nullptr, nullptr, this);
            copyUseOrders(*function, map);
            return;
        }
        Constant *value = MapValue(cast<Constant>(from.getOperand(0)), map, RF_NoModuleLevelChanges,
                                   nullptr, this);
        if (auto *variable = dyn_cast<GlobalVariable>(&to))
            variable->setInitializer(value);
        else
            cast<GlobalAlias>(to).setAliasee(value);
    }
};

// Takes the target's pipeline up to the assembly printer.
struct Pipeline : legacy::PassManagerBase {
    legacy::PassManager passes;
    Session *session;

    explicit Pipeline(Session *session) : session(session) {}
    void add(Pass *pass) override {
        lendSession(*pass, session);
        if (pass->getPassName() == "AMDGPU Assembly Printer")
            delete pass;
        else
            passes.add(pass);
    }
};

} // namespace

LLVMModuleRef bridge_copy_kernel(LLVMValueRef kernel, LLVMValueRef *copy) {
    const Module &from = *unwrap<Function>(kernel)->getParent();
    auto *module = new Module(from.getModuleIdentifier(), from.getContext());
    module->setTargetTriple(from.getTargetTriple());
    module->setDataLayout(from.getDataLayout());
    SmallVector<Module::ModuleFlagEntry> flags;
    from.getModuleFlagsMetadata(flags);
    for (const Module::ModuleFlagEntry &flag : flags) {
        if (!isa<MDNode>(flag.Val))
            module->addModuleFlag(flag.Behavior, flag.Key->getString(), flag.Val);
    }
    ValueToValueMapTy map;
    Copier copier(*module);
    *copy = wrap(MapValue(unwrap(kernel), map, RF_NoModuleLevelChanges, nullptr, &copier));
    while (!copier.unfinished.empty()) {
        auto [old, fresh] = copier.unfinished.pop_back_val();
        copier.finish(*old, *fresh, map);
    }
    for (Function &function : *module) {
        for (Instruction &instr : instructions(function))
            instr.dropDbgRecords();
    }
    // From LLVM 23 on, a frame is described if there is any.
    if (const NamedMDNode *units = from.getNamedMetadata("llvm.dbg.cu");
        units && units->getNumOperands())
        module->getOrInsertNamedMetadata(units->getName())->addOperand(units->getOperand(0));
    return wrap(module);
}

bool bridge_optimize_aside(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes) {
    Isolation isolation(unwrap(module)->getContext());
    StripDebugInfo(*unwrap(module)); // it is the host's, and some passes would change it
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        LLVMConsumeError(error);
    return !error && !isolation.sawErrors();
}

AsideResult bridge_compile_aside(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                 Session *session) {
    TargetMachine &target = *reinterpret_cast<TargetMachine *>(machine);
    Isolation isolation(unwrap(module)->getContext());
    raw_null_ostream nowhere;
    Pipeline pipeline(session);
    if (target.addPassesToEmitFile(pipeline, nowhere, nullptr, CodeGenFileType::Null, true))
        return ASIDE_FAILED;
    pipeline.passes.run(*unwrap(module));
    return isolation.sawErrors() ? ASIDE_FAILED : isolation.wasQuiet() ? ASIDE_QUIET : ASIDE_WARNED;
}
