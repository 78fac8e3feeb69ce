// Registers Spillway's options and passes with whatever process has loaded the library.
#include "bridge/unwrap.h"
#include "codegen/hooks.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

#include <deque>

using namespace llvm;

namespace {

// Written by LLVM's option parser before any compilation, and only read afterwards.
struct CommandLine {
    cl::OptionCategory category{"Spillway options"};
    std::deque<cl::opt<std::string>> options;

    CommandLine() {
        const char *name, *value, *help;
        for (unsigned i = 0; describe_option(i, &name, &value, &help); i++)
            options.emplace_back(
                StringRef(name), cl::desc(help), cl::value_desc(value), cl::cat(category),
                StringRef(value) == "bool" ? cl::ValueOptional : cl::ValueRequired);
    }
} commandLine;

struct SessionPass : ImmutablePass {
    static inline char ID;
    Session *session = nullptr;
    bool alone;

    explicit SessionPass(bool alone = true) : ImmutablePass(ID), alone(alone) {}
    bool doInitialization(Module &module) override {
        SmallVector<const char *> values;
        for (const auto &option : commandLine.options)
            values.push_back(option.getNumOccurrences() ? option.c_str() : nullptr);
        session = session_begin(wrap(&module), values.data());
        return false;
    }
    bool doFinalization(Module &) override {
        session_end(std::exchange(session, nullptr));
        return false;
    }
};

struct Hook : MachineFunctionPass {
    explicit Hook(char &id) : MachineFunctionPass(id) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<SessionPass>();
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }
    Session *session() {
        return getAnalysis<SessionPass>().session;
    }
};

struct Optimize : Hook {
    static inline char ID;

    Optimize() : Hook(ID) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<LiveIntervalsWrapperPass>();
        Hook::getAnalysisUsage(usage);
    }
    bool runOnMachineFunction(MachineFunction &function) override {
        if (skipFunction(function.getFunction())) {
            skip_function(session(), wrap(&function), "it is optnone, or past -opt-bisect-limit");
            return false;
        }
        LiveIntervals &intervals = getAnalysis<LiveIntervalsWrapperPass>().getLIS();
        bool alone = getAnalysis<SessionPass>().alone;
        Change change =
            optimize_function(session(), wrap(&function), wrap(intervals.getSlotIndexes()), alone);
        if (change == CHANGE_ADDED)
            indexAdditions(function, intervals);
        if (change != CHANGE_ANY)
            return change == CHANGE_ADDED;
        function.getRegInfo().freezeReservedRegs(); // under the cap, as in a trial
        normalizeOperands(function);
        intervals.getSlotIndexes()->reanalyze(function);
        intervals.reanalyze(function);
        splitIntervals(function, intervals);
        return true;
    }
};

const PassInfo *longBranchPass() {
    return PassRegistry::getPassRegistry()->getPassInfo(StringRef("amdgpu-pre-ra-long-branch-reg"));
}

struct LongBranchGate : Hook {
    static inline char ID;

    LongBranchGate() : Hook(ID) {}
    bool runOnMachineFunction(MachineFunction &function) override {
        return !secures_long_branches(session(), wrap(&function)) &&
               runMachinePass(*std::unique_ptr<Pass>(longBranchPass()->createPass()), function);
    }
};

template <void (*observe)(Session *, MachineFn *)> struct Observer : Hook {
    static inline char ID;

    Observer() : Hook(ID) {}
    bool runOnMachineFunction(MachineFunction &function) override {
        observe(session(), wrap(&function));
        return false;
    }
};

const RegisterPass<SessionPass> sessionPass("spillway-session", "Spillway state", false, true);
const RegisterPass<Optimize> optimize("spillway", "Spillway passes, checker and trials");
const RegisterPass<LongBranchGate> gate("spillway-long-branch-gate", "Spillway long-branch gate");
const RegisterPass<Observer<observe_spills>> spills("spillway-count-spills",
                                                    "Spillway spill count");
const RegisterPass<Observer<finish_function>> finish("spillway-finish", "Spillway final figures");

const RegisterTargetPassConfigCallback joinCodeGenerator([](TargetMachine &machine,
                                                            legacy::PassManagerBase &passes,
                                                            TargetPassConfig *config) {
    const Triple &triple = machine.getTargetTriple();
    if (!triple.isAMDGCN() && triple.getArch() != Triple::x86_64)
        return;
    passes.add(new SessionPass(false));
    config->insertPass(&MachineSchedulerID, &Optimize::ID);
    if (!triple.isAMDGCN())
        return;
    config->substitutePass(longBranchPass()->getTypeInfo(), &LongBranchGate::ID);
    config->insertPass(&StackSlotColoringID, &Observer<observe_spills>::ID);
    config->insertPass(&BranchRelaxationPassID, &Observer<finish_function>::ID);
});

struct CompileCopy : PassInfoMixin<CompileCopy> {
    static StringRef name() {
        return "Spillway on a copy";
    }
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
        compile_copy(wrap(&module));
        return PreservedAnalyses::all();
    }
};

void joinOptimizer(PassBuilder &builder) {
    builder.registerPipelineParsingCallback(
        [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (name == "spillway")
                passes.addPass(CompileCopy());
            return name == "spillway";
        });
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "Spillway", SPILLWAY_VERSION, joinOptimizer};
}
