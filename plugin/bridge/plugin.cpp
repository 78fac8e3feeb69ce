// Registers Spillway's options and passes with whatever process has loaded the library.
#include "bridge/barriers.h"
#include "bridge/unwrap.h"
#include "bridge/versions.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/RegisterUsageInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Passes/PassBuilder.h>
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
    TargetMachine *machine;
    bool alone, lent = false;

    explicit SessionPass(TargetMachine *machine = nullptr)
        : ImmutablePass(ID), machine(machine), alone(!machine) {}
    bool doInitialization(Module &module) override {
        if (lent)
            return false;
        SmallVector<const char *> values;
        for (const auto &option : commandLine.options)
            values.push_back(option.getNumOccurrences() ? option.c_str() : nullptr);
        session = session_begin(wrap(&module), reinterpret_cast<LLVMTargetMachineRef>(machine),
                                values.data());
        return false;
    }
    bool doFinalization(Module &) override {
        if (!lent)
            session_end(std::exchange(session, nullptr));
        return false;
    }
};

struct Prepare : ModulePass {
    static inline char ID;
    TargetMachine *machine;

    explicit Prepare(TargetMachine *machine = nullptr) : ModulePass(ID), machine(machine) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<SessionPass>();
    }
    bool runOnModule(Module &module) override {
        return machine && prepare_module(getAnalysis<SessionPass>().session, wrap(&module),
                                         reinterpret_cast<LLVMTargetMachineRef>(machine));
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
        if (FinishedCode *code = finished_code_of(session(), wrap(&function.getFunction())))
            skipMachinePasses(*code);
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

struct LongBranchGate : Hook {
    static inline char ID;

    LongBranchGate() : Hook(ID) {}
    bool runOnMachineFunction(MachineFunction &function) override {
        return !secures_long_branches(session(), wrap(&function)) &&
               runMachinePass(*std::unique_ptr<Pass>(findPass(PASS_NAME_LONG_BRANCH)->createPass()),
                              function);
    }
};

template <LateStage stage> struct AtStage : Hook {
    static inline char ID;

    AtStage() : Hook(ID) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        if (stage != STAGE_SIZED)
            return Hook::getAnalysisUsage(usage);
        usage.addRequired<SessionPass>();             // it may add blocks, and so preserves nothing
        MachineFunctionPass::getAnalysisUsage(usage); // NOLINT(bugprone-parent-virtual-call)
    }
    bool runOnMachineFunction(MachineFunction &function) override {
        return reach_stage(session(), stage, wrap(&function));
    }
};

// No pass on machine code, since those skip the kernel in between.
template <bool installs> struct ForFinishedCode : FunctionPass {
    static inline char ID;

    ForFinishedCode() : FunctionPass(ID) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<SessionPass>();
        usage.addRequired<MachineModuleInfoWrapperPass>();
        if (!installs)
            usage.setPreservesAll();
    }
    bool runOnFunction(Function &function) override {
        FinishedCode *code = finished_code_of(getAnalysis<SessionPass>().session, wrap(&function));
        if (code && installs)
            installCode(*code, getAnalysis<MachineModuleInfoWrapperPass>().getMMI());
        else if (code)
            skipMachinePasses(*code);
        return code;
    }
};

struct TellCallers : Hook {
    static inline char ID;

    TellCallers() : Hook(ID) {}
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<PhysicalRegisterUsageInfoWrapperLegacy>();
        Hook::getAnalysisUsage(usage);
    }
    bool runOnMachineFunction(MachineFunction &function) override {
        auto &usage = getAnalysis<PhysicalRegisterUsageInfoWrapperLegacy>().getPRUI();
        std::vector<uint32_t> mask = usage.getRegUsageInfo(function.getFunction());
        if (mask.empty())
            return false;
        restrict_preserved(session(), wrap(&function), mask.data());
        usage.storeUpdateRegUsageInfo(function.getFunction(), mask);
        return false;
    }
};

const RegisterPass<SessionPass> sessionPass("spillway-session", "Spillway state", false, true);
const RegisterPass<Prepare> prepare("spillway-prepare", "Spillway rewrites and trip counts");
const RegisterPass<Optimize> optimize("spillway", "Spillway passes, checker and trials");
const RegisterPass<LongBranchGate> gate("spillway-long-branch-gate", "Spillway long-branch gate");
const RegisterPass<AtStage<STAGE_ALLOCATED>> spills("spillway-count-spills",
                                                    "Spillway spill count");
const RegisterPass<AtStage<STAGE_BUNDLED>> hold("spillway-hold-order", "Spillway order held");
const RegisterPass<AtStage<STAGE_RESCHEDULED>> release("spillway-release-order",
                                                       "Spillway order released");
const RegisterPass<AtStage<STAGE_SIZED>> relax("spillway-far-branches", "Spillway far branches");
const RegisterPass<AtStage<STAGE_RELAXED>> finish("spillway-finish", "Spillway final figures");
const RegisterPass<ForFinishedCode<false>> skip("spillway-skip-finished",
                                                "Spillway finished kernels skipped");
const RegisterPass<ForFinishedCode<true>> install("spillway-install-finished",
                                                  "Spillway finished kernels installed");
const RegisterPass<TellCallers> tell("spillway-tell-callers", "Spillway registers for callers");

const RegisterTargetPassConfigCallback joinCodeGenerator([](TargetMachine &machine,
                                                            legacy::PassManagerBase &passes,
                                                            TargetPassConfig *config) {
    const Triple &triple = machine.getTargetTriple();
    if (!triple.isAMDGCN() && triple.getArch() != Triple::x86_64)
        return;
    passes.add(new SessionPass(&machine));
    config->insertPass(&MachineSchedulerID, &Optimize::ID);
    if (!triple.isAMDGCN())
        return;
    if (machine.getOptLevel() != CodeGenOptLevel::None)
        passes.add(new Prepare(&machine));
    addBarrierPasses(*config);
    if (const PassInfo *theirs = findPass(PASS_NAME_LONG_BRANCH))
        config->substitutePass(theirs->getTypeInfo(), &LongBranchGate::ID);
    const AnalysisID byStage[] = {&AtStage<STAGE_ALLOCATED>::ID,   &AtStage<STAGE_BUNDLED>::ID,
                                  &AtStage<STAGE_RESCHEDULED>::ID, &AtStage<STAGE_SIZED>::ID,
                                  &AtStage<STAGE_RELAXED>::ID,     &TellCallers::ID};
    for (auto [after, stage] : lateStages())
        config->insertPass(after, byStage[stage]);
    if (const PassInfo *last = findPass(PASS_NAME_LAST_ON_IR))
        config->insertPass(last->getTypeInfo(), &ForFinishedCode<false>::ID);
    // That pass is slow even without a variable, and none since the trial's last has work to do.
    config->insertPass(&LiveDebugValuesID, &ForFinishedCode<true>::ID);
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

// Under -flto and -fgpu-rdc another process generates the code, and is not told of the plugin.
void watchForBitcode(PassBuilder &builder) {
    PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    auto optimizes = std::make_shared<bool>();
    builder.registerOptimizerLastEPCallback(
        [optimizes](ModulePassManager &, OptimizationLevel level, ThinOrFullLTOPhase) {
            *optimizes = level != OptimizationLevel::O0;
        });
    callbacks->registerBeforeNonSkippedPassCallback([optimizes](StringRef pass, Any unit) {
        const Module **module = any_cast<const Module *>(&unit);
        if (module && pass.ends_with("BitcodeWriterPass") && std::exchange(*optimizes, false))
            warn_of_late_codegen(wrap(*module));
    });
}

void joinOptimizer(PassBuilder &builder) {
    watchForBitcode(builder);
    builder.registerPipelineParsingCallback(
        [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (name == "spillway")
                passes.addPass(CompileCopy());
            return name == "spillway";
        });
}

} // namespace

void lendSession(Pass &pass, Session *session) {
    if (pass.getPassID() != &SessionPass::ID)
        return;
    static_cast<SessionPass &>(pass).session = session;
    static_cast<SessionPass &>(pass).lent = true;
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "Spillway", SPILLWAY_VERSION, joinOptimizer};
}
