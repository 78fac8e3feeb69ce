#include "bridge/rewrite.h"

#include "bridge/versions.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

// A manager of our own, so that the host's instrumentation and counters see none of this.
struct Analyses {
    Function &function;
    FunctionAnalysisManager manager;

    template <typename... Analysis> void add() {
        (manager.registerPass([] { return Analysis(); }), ...);
    }
    template <typename Analysis> typename Analysis::Result &get() {
        return manager.getResult<Analysis>(function);
    }
};

Analyses *bridge_create_analyses(LLVMTargetMachineRef machine, LLVMValueRef function) {
    auto *analyses = new Analyses{*unwrap<Function>(function), {}};
    analyses->manager.registerPass(
        [&] { return reinterpret_cast<TargetMachine *>(machine)->getTargetIRAnalysis(); });
    analyses->manager.registerPass([] {
        AAManager aliases;
        aliases.registerFunctionAnalysis<BasicAA>();
        return aliases;
    });
    analyses->add<PassInstrumentationAnalysis, TargetLibraryAnalysis, AssumptionAnalysis,
                  DominatorTreeAnalysis, PostDominatorTreeAnalysis, LoopAnalysis, CycleAnalysis,
                  ScalarEvolutionAnalysis, UniformityInfoAnalysis, BasicAA>();
    return analyses;
}

void bridge_invalidate_analyses(Analyses *analyses) {
    analyses->manager.invalidate(analyses->function, PreservedAnalyses::none());
}

void bridge_dispose_analyses(Analyses *analyses) {
    bridge_invalidate_analyses(analyses);
    delete analyses;
}

static LLVMBasicBlockRef parentOf(const DomTreeNode *node) {
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

LLVMBasicBlockRef bridge_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
    return parentOf(analyses->get<DominatorTreeAnalysis>().getNode(unwrap(block)));
}

LLVMBasicBlockRef bridge_post_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
    return parentOf(analyses->get<PostDominatorTreeAnalysis>().getNode(unwrap(block)));
}

bool bridge_dominates(Analyses *analyses, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    return analyses->get<DominatorTreeAnalysis>().dominates(unwrap(above), unwrap(below));
}

static Loop *loopOf(Analyses *analyses, LLVMBasicBlockRef block) {
    return analyses->get<LoopAnalysis>().getLoopFor(unwrap(block));
}

LLVMBasicBlockRef bridge_loop_of(Analyses *analyses, LLVMBasicBlockRef block) {
    const Loop *loop = loopOf(analyses, block);
    return loop ? wrap(loop->getHeader()) : nullptr;
}

LLVMBasicBlockRef bridge_outer_loop(Analyses *analyses, LLVMBasicBlockRef header) {
    const Loop *loop = loopOf(analyses, header)->getParentLoop();
    return loop ? wrap(loop->getHeader()) : nullptr;
}

unsigned bridge_trip_count(Analyses *analyses, LLVMBasicBlockRef header) {
    return analyses->get<ScalarEvolutionAnalysis>().getSmallConstantTripCount(
        loopOf(analyses, header));
}

bool bridge_loop_ends(Analyses *analyses, LLVMBasicBlockRef header) {
    const Loop *loop = loopOf(analyses, header);
    return isMustProgress(loop) ||
           !isa<SCEVCouldNotCompute>(
               analyses->get<ScalarEvolutionAnalysis>().getConstantMaxBackedgeTakenCount(loop));
}

bool bridge_is_uniform(Analyses *analyses, LLVMValueRef value) {
    return versions::isUniform(analyses->get<UniformityInfoAnalysis>(), unwrap(value));
}

bool bridge_may_be_undef(LLVMValueRef value) {
    return !isGuaranteedNotToBeUndef(unwrap(value));
}

// Scalar evolution knows loops, and value tracking knows remainders and clamps.
static ConstantRange rangeOf(ScalarEvolution &evolution, Value *value) {
    if (!value->getType()->isPointerTy()) {
        ConstantRange tracked = versions::trackedRange(value, evolution);
        return evolution.getUnsignedRange(evolution.getSCEV(value))
            .intersectWith(tracked, ConstantRange::Unsigned);
    }
    unsigned bits = evolution.getDataLayout().getIndexTypeSizeInBits(value->getType());
    auto *gep = dyn_cast<GetElementPtrInst>(value);
    SmallMapVector<Value *, APInt, 4> scales;
    APInt constant(bits, 0);
    if (!gep)
        return constant;
    if (!gep->collectOffset(evolution.getDataLayout(), bits, scales, constant))
        return ConstantRange::getFull(bits);
    ConstantRange range = rangeOf(evolution, gep->getPointerOperand()).add(constant);
    for (const auto &[index, scale] : scales)
        range = range.add(rangeOf(evolution, index).sextOrTrunc(bits).multiply(scale));
    return range;
}

void bridge_range(Analyses *analyses, LLVMValueRef value, uint64_t *least, uint64_t *most) {
    ScalarEvolution &evolution = analyses->get<ScalarEvolutionAnalysis>();
    ConstantRange range = rangeOf(evolution, unwrap(value));
    *least = range.getUnsignedMin().getLimitedValue();
    *most = range.getUnsignedMax().getLimitedValue();
}

unsigned bridge_significant_bits(Analyses *analyses, LLVMValueRef value) {
    return ComputeMaxSignificantBits(unwrap(value), analyses->function.getDataLayout());
}

uint64_t bridge_greatest_value(Analyses *analyses, LLVMValueRef value) {
    KnownBits known = computeKnownBits(unwrap(value), analyses->function.getDataLayout());
    return known.getMaxValue().getLimitedValue();
}

unsigned bridge_trailing_zeros(Analyses *analyses, LLVMValueRef pointer) {
    ScalarEvolution &evolution = analyses->get<ScalarEvolutionAnalysis>();
    return evolution.getMinTrailingZeros(
        evolution.removePointerBase(evolution.getSCEV(unwrap(pointer))));
}

bool bridge_may_overwrite(Analyses *analyses, LLVMValueRef writer, LLVMValueRef reader,
                          LLVMValueRef pointer, bool same_values) {
    AAResults &aliases = analyses->get<AAManager>();
    const auto *write = unwrap<Instruction>(writer);
    if (same_values) {
        const auto *load = dyn_cast<LoadInst>(unwrap(reader));
        return isModSet(
            aliases.getModRefInfo(write, load ? MemoryLocation::get(load).getWithoutAATags()
                                              : MemoryLocation::getBeforeOrAfter(unwrap(pointer))));
    }
    SmallVector<const Value *> read, written;
    getUnderlyingObjects(unwrap(pointer), read);
    if (const auto *store = dyn_cast<StoreInst>(write))
        getUnderlyingObjects(store->getPointerOperand(), written);
    else if (const auto *fill = dyn_cast<MemIntrinsic>(write))
        getUnderlyingObjects(fill->getRawDest(), written);
    else
        return true;
    for (const Value *one : read) {
        for (const Value *other : written) {
            bool named = (isa<Argument, GlobalVariable, AllocaInst>(one)) &&
                         (isa<Argument, GlobalVariable, AllocaInst>(other));
            if (!named || !aliases.isNoAlias(MemoryLocation::getBeforeOrAfter(one),
                                             MemoryLocation::getBeforeOrAfter(other)))
                return true;
        }
    }
    return false;
}

bool bridge_is_constant_memory(Analyses *analyses, LLVMValueRef pointer) {
    return !isModSet(analyses->get<AAManager>().getModRefInfoMask(unwrap(pointer)));
}

bool bridge_is_branch(LLVMValueRef instr) {
    return StringRef(unwrap<Instruction>(instr)->getOpcodeName()) == "br";
}

bool bridge_reads_memory(LLVMValueRef instr) {
    return unwrap<Instruction>(instr)->mayReadFromMemory();
}

bool bridge_has_side_effects(LLVMValueRef instr) {
    return unwrap<Instruction>(instr)->mayHaveSideEffects();
}

bool bridge_only_accesses_arguments(LLVMValueRef call) {
    return unwrap<CallBase>(call)->onlyAccessesArgMemory();
}

bool bridge_is_convergent(LLVMValueRef instr) {
    const auto *call = dyn_cast<CallBase>(unwrap(instr));
    return call && call->isConvergent();
}

bool bridge_is_speculatable(LLVMValueRef instr) {
    return isSafeToSpeculativelyExecuteWithVariableReplaced(unwrap<Instruction>(instr));
}

LLVMBasicBlockRef bridge_split_block(LLVMValueRef instr) {
    auto *first = unwrap<Instruction>(instr);
    return wrap(first->getParent()->splitBasicBlock(first->getIterator()));
}

void bridge_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block) {
    unwrap<PHINode>(phi)->setIncomingBlock(index, unwrap(block));
}

void bridge_remove_incoming(LLVMValueRef phi, unsigned index) {
    unwrap<PHINode>(phi)->removeIncomingValue(index, false);
}

void bridge_set_accesses_no_visible_memory(LLVMValueRef call) {
    unwrap<CallBase>(call)->setOnlyAccessesInaccessibleMemory();
}

void bridge_speculate(LLVMValueRef instr, LLVMValueRef before) {
    auto *moved = unwrap<Instruction>(instr);
    BasicBlock::iterator place = unwrap<Instruction>(before)->getIterator();
    if (moved->getParent())
        moved->moveBefore(place);
    else
        moved->insertBefore(place);
    moved->dropUBImplyingAttrsAndMetadata();
}

LLVMValueRef bridge_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer) {
    Value *sum = nullptr;
    for (auto *gep = dyn_cast<GetElementPtrInst>(unwrap(pointer)); gep;
         gep = dyn_cast<GetElementPtrInst>(gep->getPointerOperand())) {
        Value *offset = emitGEPOffset(unwrap(builder), gep->getDataLayout(), gep);
        sum = sum ? unwrap(builder)->CreateAdd(sum, offset) : offset;
    }
    return wrap(sum);
}

// Marks from the side effects upward, so that phis which only feed each other go too.
void bridge_remove_dead_code(LLVMValueRef function) {
    SmallPtrSet<Instruction *, 32> live;
    SmallVector<Instruction *> work, dead;
    for (Instruction &instr : instructions(unwrap<Function>(function))) {
        if (!wouldInstructionBeTriviallyDead(&instr) && live.insert(&instr).second)
            work.push_back(&instr);
    }
    while (!work.empty()) {
        for (Value *operand : work.pop_back_val()->operands()) {
            if (auto *source = dyn_cast<Instruction>(operand); source && live.insert(source).second)
                work.push_back(source);
        }
    }
    for (Instruction &instr : instructions(unwrap<Function>(function))) {
        if (!live.contains(&instr))
            dead.push_back(&instr);
    }
    for (Instruction *instr : reverse(dead))
        salvageDebugInfo(*instr);
    for (Instruction *instr : dead)
        instr->dropAllReferences();
    for (Instruction *instr : dead)
        instr->eraseFromParent();
}

void bridge_promote_alloca(Analyses *analyses, LLVMValueRef alloca) {
    PromoteMemToReg(unwrap<AllocaInst>(alloca), analyses->get<DominatorTreeAnalysis>());
}

void bridge_simplify(Analyses *analyses) {
    auto run = [&](auto pass) {
        bridge_invalidate_analyses(analyses);
        pass.run(analyses->function, analyses->manager);
    };
    run(SROAPass(SROAOptions::PreserveCFG));
    run(InferAddressSpacesPass());
    run(SROAPass(SROAOptions::PreserveCFG));
    run(SCCPPass());
    run(SimplifyCFGPass());
    run(EarlyCSEPass());
}

void bridge_scalarize(Analyses *analyses) {
    ScalarizerPassOptions options;
    options.ScalarizeMinBits = 32;
    options.ScalarizeVariableInsertExtract = false;
    ScalarizerPass(options).run(analyses->function, analyses->manager);
}

bool bridge_can_inline(Analyses *analyses, LLVMValueRef call) {
    auto *site = unwrap<CallBase>(call);
    Function *callee = site->getCalledFunction();
    return callee && !callee->isDeclaration() && !callee->isInterposable() && !site->isNoInline() &&
           callee->getCallingConv() == site->getCallingConv() &&
           analyses->get<TargetIRAnalysis>().areInlineCompatible(&analyses->function, callee) &&
           AttributeFuncs::areInlineCompatible(analyses->function, *callee) &&
           isInlineViable(*callee).isSuccess();
}

void bridge_drop_value_records(LLVMValueRef instr) {
    for (DbgRecord &record :
         make_early_inc_range(unwrap<Instruction>(instr)->getDbgRecordRange())) {
        auto *variable = dyn_cast<DbgVariableRecord>(&record);
        if (!variable || !variable->isDbgDeclare())
            record.eraseFromParent();
    }
}

bool bridge_inline(LLVMValueRef call) {
    InlineFunctionInfo info;
    return InlineFunction(*unwrap<CallBase>(call), info, /*MergeAttributes=*/true).isSuccess();
}
