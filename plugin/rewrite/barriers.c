#include "rewrite/barriers.h"

#include "rewrite/effects.h"
#include "rewrite/tuning.h"

// LLVM's uniformity holds within one wave. This is the same question for a whole work-group.
typedef struct {
    Kernel *kernel;
    PointerMap divergent;
    ValueList work;
    bool *controlled; // by a divergent branch
    bool *unbalanced; // waves may come here with different numbers of barriers behind them
    int64_t budget;
} Divergence;

static bool is_source_of_divergence(LLVMValueRef instr) {
    static const char *const uniform[] = {
        "llvm.amdgcn.workgroup.id.", "llvm.amdgcn.dispatch.ptr", "llvm.amdgcn.implicitarg.ptr",
        "llvm.amdgcn.kernarg.segment.ptr", "llvm.amdgcn.readfirstlane."};
    switch (opcode_of(instr)) {
    case LLVMLoad: {
        unsigned space = address_space(LLVMGetOperand(instr, 0));
        return effect_of(instr) != EFFECT_NONE ||
               (space != SPACE_GLOBAL && space != SPACE_CONSTANT && space != SPACE_LDS);
    }
    case LLVMCall:
        for (size_t i = 0; i < COUNT_OF(uniform); i++) {
            if (calls_intrinsic(instr, uniform[i]))
                return false;
        }
        return !LLVMIsAIntrinsicInst(instr) || calls_intrinsic(instr, "llvm.amdgcn.") ||
               bridge_reads_memory(instr) || bridge_is_convergent(instr);
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return true;
    default:
        return false;
    }
}

static void mark(Divergence *divergence, LLVMValueRef instr) {
    if (lookup(&divergence->divergent, instr))
        return;
    remember(divergence->kernel->arena, &divergence->divergent, instr, instr);
    PUSH(divergence->kernel->arena, divergence->work, instr);
}

// Marks the phis, and the loads if `controlled`, and counts the barriers.
static uint32_t mark_block(Divergence *divergence, const Node *node, bool controlled) {
    uint32_t barriers = 0;
    foreach_ir_instr (instr, node->block) {
        if (!controlled && !LLVMIsAPHINode(instr))
            break;
        if (LLVMIsAPHINode(instr) || LLVMIsALoadInst(instr))
            mark(divergence, instr);
        barriers += effect_of(instr) == EFFECT_BARRIER;
        divergence->budget--;
    }
    return barriers;
}

typedef struct {
    Node *node;
    uint32_t barriers; // since the branch
} Arrival;

// Walks the blocks between a divergent branch and its join.
static void follow_branch(Divergence *divergence, Node *branch) {
    Arena *arena = divergence->kernel->arena;
    Node *join = branch->post_dominator;
    PointerMap seen = {0};
    LIST(Arrival) work = {0};
    foreach_item (successor, branch->successors)
        PUSH(arena, work, (Arrival){*successor, 0});
    while (work.count) {
        Arrival arrival = work.items[--work.count];
        const Arrival *earlier = lookup(&seen, arrival.node);
        if (earlier) {
            if (join && earlier->barriers != arrival.barriers)
                divergence->unbalanced[join->index] = true;
            continue;
        }
        remember(arena, &seen, arrival.node, DUPLICATE(arena, Arrival, &arrival, 1));
        uint32_t barriers = mark_block(divergence, arrival.node, arrival.node != join);
        if (arrival.node == join)
            continue;
        divergence->controlled[arrival.node->index] = true;
        foreach_item (successor, arrival.node->successors)
            PUSH(arena, work, (Arrival){*successor, arrival.barriers + barriers});
    }
}

static void propagate(Divergence *divergence) {
    Kernel *kernel = divergence->kernel;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (is_source_of_divergence(instr))
                mark(divergence, instr);
            if (effect_of(instr) == EFFECT_UNKNOWN)
                divergence->unbalanced[(*node)->index] = true;
        }
    }
    while (divergence->work.count && divergence->budget > 0) {
        LLVMValueRef instr = divergence->work.items[--divergence->work.count];
        if (LLVMIsATerminatorInst(instr))
            follow_branch(divergence, node_of(kernel, instr));
        foreach_use_of (use, instr)
            mark(divergence, LLVMGetUser(use));
    }
}

static void find_blocks_in_step(Kernel *kernel) {
    Divergence divergence = {.kernel = kernel,
                             .controlled = NEW(kernel->arena, bool, kernel->nodes.count),
                             .unbalanced = NEW(kernel->arena, bool, kernel->nodes.count),
                             .budget = (int64_t)MAX_NESTING * kernel->size};
    propagate(&divergence);
    NodeList work = {0};
    foreach_item (node, kernel->nodes) {
        if (divergence.unbalanced[(*node)->index])
            PUSH(kernel->arena, work, *node);
    }
    while (work.count) {
        const Node *node = work.items[--work.count];
        foreach_item (successor, node->successors) {
            if (!divergence.unbalanced[(*successor)->index])
                PUSH(kernel->arena, work, *successor);
            divergence.unbalanced[(*successor)->index] = true;
        }
    }
    foreach_item (node, kernel->nodes)
        (*node)->in_step = divergence.budget > 0 && !divergence.controlled[(*node)->index] &&
                           !divergence.unbalanced[(*node)->index];
}

bool is_in_step(Kernel *kernel, const Node *node) {
    if (!kernel->knows_barriers)
        find_blocks_in_step(kernel);
    kernel->knows_barriers = true;
    return node->in_step;
}

// A fence with `mmra` may order LDS alone.
static bool is_full_fence(LLVMValueRef instr, LLVMAtomicOrdering ordering) {
    return opcode_of(instr) == LLVMFence && !has_metadata(instr, "mmra") &&
           LLVMGetAtomicSyncScopeID(instr) == LLVMGetSyncScopeID(LLVMGetValueContext(instr),
                                                                 "workgroup",
                                                                 sizeof "workgroup" - 1) &&
           (LLVMGetOrdering(instr) == ordering ||
            LLVMGetOrdering(instr) >= LLVMAtomicOrderingAcquireRelease);
}

// Whether `last` ends a release, a barrier and an acquire, behind which all earlier writes show.
static bool ends_full_barrier(LLVMValueRef last) {
    LLVMValueRef barrier = LLVMGetPreviousInstruction(last);
    return is_full_fence(last, LLVMAtomicOrderingAcquire) && barrier &&
           effect_of(barrier) == EFFECT_BARRIER &&
           is_full_fence(LLVMGetPreviousInstruction(barrier), LLVMAtomicOrderingRelease);
}

bool writes_since_barrier(Kernel *kernel, LLVMValueRef instr, ValueList *writes) {
    PointerMap seen = {0};
    ValueList work = {0};
    int budget = MAX_SEARCHED;
    PUSH(kernel->arena, work, instr);
    while (work.count) {
        LLVMValueRef at = work.items[--work.count];
        const Node *node = node_of(kernel, at);
        while ((at = LLVMGetPreviousInstruction(at)) &&
               !(ends_full_barrier(at) && is_in_step(kernel, node))) {
            Effect effect = effect_of(at);
            if (effect >= EFFECT_ORDERED || writes->count > MAX_CROSSED || --budget < 0)
                return false;
            if (effect == EFFECT_WRITE)
                PUSH(kernel->arena, *writes, at);
        }
        if (at)
            continue;
        foreach_item (predecessor, node->predecessors) {
            if (!lookup(&seen, *predecessor))
                PUSH(kernel->arena, work, (*predecessor)->terminator);
            remember(kernel->arena, &seen, *predecessor, *predecessor);
        }
    }
    return true;
}
