#include "bridge/trial.h"
#include "bridge/copy.h"
#include "bridge/isolation.h"
#include "bridge/unwrap.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/RegisterUsageInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

struct Callback : MachineFunctionPass {
    static inline char ID;
    std::function<void(Callback &, MachineFunction &)> call;
    bool needsIntervals;

    Callback(decltype(call) call, bool needsIntervals)
        : MachineFunctionPass(ID), call(std::move(call)), needsIntervals(needsIntervals) {}
    StringRef getPassName() const override {
        return "Trial compilation hook";
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        if (needsIntervals)
            usage.addRequired<LiveIntervalsWrapperPass>();
        usage.addRequired<PhysicalRegisterUsageInfoWrapperLegacy>();
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }
    bool runOnMachineFunction(MachineFunction &function) override {
        call(*this, function);
        return false;
    }
};

// The allocator measures live ranges in slot indexes, and instructions that earlier passes moved or
// deleted have left theirs behind. Stand-ins make the same gaps in the copy.
void addStandIns(const SlotIndexes &indexes, MachineFunction &from, MachineFunction &to,
                 SmallVectorImpl<MachineInstr *> &standIns) {
    const MCInstrDesc &kill = to.getSubtarget().getInstrInfo()->get(TargetOpcode::KILL);
    for (auto [old, block] : zip(from, to)) {
        auto next = block.begin();
        for (SlotIndex at = indexes.getMBBStartIdx(&old).getNextIndex();
             at < indexes.getMBBEndIdx(&old); at = at.getNextIndex()) {
            if (indexes.getInstructionFromIndex(at))
                ++next;
            else
                standIns.push_back(BuildMI(block, next, DebugLoc(), kill));
        }
    }
}

} // namespace

// The target adds its whole pipeline here, and the part behind the machine scheduler is kept.
struct TrialRunner : legacy::PassManagerBase {
    legacy::FunctionPassManager passes;
    MachineModuleInfoWrapperPass *functions;
    const TrialSteps *steps = nullptr;
    SmallVector<MachineInstr *, 0> standIns;
    bool keeping = false, verifies = false;

    TrialRunner(Module &module, TargetMachine &machine)
        : passes(&module), functions(new MachineModuleInfoWrapperPass(&machine)) {
        TargetPassConfig *config = machine.createPassConfig(*this);
        passes.add(config);
        passes.add(functions);
        passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
        config->addISelPasses();
        config->addMachinePasses();
        config->setInitialized();
        passes.add(createRegUsageInfoCollector());
        passes.add(new Callback(
            [this](Callback &self, MachineFunction &function) {
                ArrayRef<uint32_t> mask = self.getAnalysis<PhysicalRegisterUsageInfoWrapperLegacy>()
                                              .getPRUI()
                                              .getRegUsageInfo(function.getFunction());
                steps->see_preserved(steps->context, mask.data(), mask.size());
            },
            false));
        passes.doInitialization();
    }

    // LLVM's clause pass takes its time even where its orders leave it nothing to do.
    void addSwitch(bool off) {
        passes.add(new Callback(
            [this, off](Callback &, MachineFunction &function) {
                if (!steps->form_clauses && off)
                    function.getFunction().addFnAttr(Attribute::OptimizeNone);
                else if (!steps->form_clauses)
                    function.getFunction().removeFnAttr(Attribute::OptimizeNone);
            },
            false));
    }

    void add(Pass *pass) override {
        AnalysisID id = pass->getPassID();
        const PassInfo *info = Pass::lookupPassInfo(id);
        StringRef name = info ? info->getPassArgument() : "";
        verifies |= name == "machineverifier";
        if (name == PASS_NAME_LONG_BRANCH && keeping) {
            std::shared_ptr<Pass> own(pass);
            passes.add(new Callback(
                [this, own](Callback &, MachineFunction &function) {
                    if (steps->reserve_for_long_branches)
                        runMachinePass(*own, function);
                },
                false));
        } else if (name == PASS_NAME_CLAUSES && keeping) {
            addSwitch(true);
            passes.add(pass);
            addSwitch(false);
        } else if (pass->getAsImmutablePass() || (keeping && name != "machineverifier")) {
            passes.add(pass);
        } else {
            delete pass;
        }
        if (id == &MachineSchedulerID)
            passes.add(new Callback(
                [this](Callback &self, MachineFunction &function) {
                    LiveIntervals &intervals =
                        self.getAnalysis<LiveIntervalsWrapperPass>().getLIS();
                    for (MachineInstr *standIn : std::exchange(standIns, {})) {
                        intervals.RemoveMachineInstrFromMaps(*standIn);
                        standIn->eraseFromParent();
                    }
                    if (steps->edit)
                        splitIntervals(function, intervals);
                },
                true));
        for (auto [after, stage] : lateStages()) {
            if (id == after && keeping)
                passes.add(new Callback(
                    [this, stage = stage](Callback &, MachineFunction &function) {
                        // Code that the allocator has given up on is in no state to be read.
                        if (!function.getProperties().hasProperty(
                                MachineFunctionProperties::Property::FailedRegAlloc))
                            steps->at_stage(steps->context, stage, wrap(&function));
                    },
                    false));
        }
        keeping = (keeping || id == &MachineSchedulerID) && id != &BranchRelaxationPassID;
    }
};

SmallVector<std::pair<AnalysisID, LateStage>> lateStages() {
    SmallVector<std::pair<AnalysisID, LateStage>> stages = {
        {&StackSlotColoringID, STAGE_ALLOCATED},
        {&PostMachineSchedulerID, STAGE_RESCHEDULED},
        {&BranchRelaxationPassID, STAGE_RELAXED}};
    for (auto [name, stage] : {std::pair{PASS_NAME_BUNDLER, STAGE_BUNDLED},
                               {PASS_NAME_SGPR_HAZARDS, STAGE_SIZED},
                               {PASS_NAME_DELAY_ALU, STAGE_SIZED},
                               {PASS_NAME_COLLECTOR, STAGE_COLLECTED}}) {
        if (const PassInfo *pass = findPass(name))
            stages.emplace_back(pass->getTypeInfo(), stage);
    }
    return stages;
}

bool bridge_can_finish(void) {
    return !TargetPassConfig::hasLimitedCodeGenPipeline();
}

TrialRunner *bridge_new_trial_runner(MachineFn *function) {
    return new TrialRunner(*unwrap(function)->getFunction().getParent(),
                           const_cast<TargetMachine &>(unwrap(function)->getTarget()));
}

void bridge_free_trial_runner(TrialRunner *runner) {
    delete runner;
}

bool bridge_run_trial(TrialRunner *runner, MachineFn *function, MachineIndexes *indexes,
                      const TrialSteps *steps, FinishedCode **code) {
    Function &ir = unwrap(function)->getFunction();
    MachineModuleInfo &functions = runner->functions->getMMI();
    functions.insertFunction(ir, std::make_unique<MachineFunction>(
                                     ir, unwrap(function)->getTarget(),
                                     unwrap(function)->getSubtarget(), functions.getContext(), 0));
    MachineFunction &copy = *functions.getMachineFunction(ir);
    // Memory operands and symbols stay shared: the original outlives the copy.
    copyFunction(*unwrap(function), copy,
                 [&](const MachineInstr &instr) { return copy.CloneMachineInstr(&instr); });
    runner->steps = steps;
    bool finished = !steps->edit || steps->edit(steps->context, wrap(&copy));
    if (finished) {
        if (steps->edit)
            normalizeOperands(copy);
        else
            addStandIns(*unwrap(indexes), *unwrap(function), copy, runner->standIns);
        Isolation isolation(ir.getContext());
        runner->passes.run(ir);
        finished = !isolation.sawErrors();
        if (code && isolation.wasQuiet() && !runner->verifies)
            *code = keepCode(copy);
    }
    functions.deleteMachineFunctionFor(ir);
    return finished;
}
