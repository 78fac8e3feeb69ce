#include "rewrite/flatten.h"

#include "rewrite/effects.h"
#include "rewrite/tuning.h"

// The join, if `node` is a single block between a branch and it.
static Node *join_behind(const Node *node) {
    if (node->predecessors.count != 1 || node->successors.count != 1)
        return NULL;
    Node *join = node->successors.items[0];
    return join->predecessors.count == 2 && join->loop != join ? join : NULL;
}

// The plain store to LDS that ends an arm, or NULL.
static LLVMValueRef last_store(const Node *arm) {
    LLVMValueRef store = LLVMGetPreviousInstruction(arm->terminator);
    return opcode_of(store) == LLVMStore && effect_of(store) == EFFECT_NONE ? store : NULL;
}

static void merge_stores(Kernel *kernel, const Node *arm, const Node *other, const Node *join) {
    LLVMValueRef stores[] = {last_store(arm), last_store(other)};
    if (!stores[0] || !stores[1])
        return;
    LLVMValueRef value = LLVMGetOperand(stores[0], 0), fill = LLVMGetOperand(stores[1], 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    // Zeros are often stored as an integer of the same size.
    if (LLVMIsNull(fill) && bytes_of(kernel, LLVMTypeOf(fill)) == bytes_of(kernel, type) &&
        words_of(kernel, type) * 4 == bytes_of(kernel, type))
        fill = LLVMConstNull(type);
    if (LLVMTypeOf(fill) != type)
        return;
    LLVMValueRef merged = build_phi(kernel, join->block, type);
    add_incoming(merged, value, arm->block);
    add_incoming(merged, fill, other->block);
    LLVMValueRef pointer = build_phi(kernel, join->block, LLVMTypeOf(LLVMGetOperand(stores[0], 1)));
    add_incoming(pointer, LLVMGetOperand(stores[0], 1), arm->block);
    add_incoming(pointer, LLVMGetOperand(stores[1], 1), other->block);
    LLVMValueRef store =
        LLVMBuildStore(build_before(kernel, first_non_phi(join->block)), merged, pointer);
    LLVMSetAlignment(store, MIN(LLVMGetAlignment(stores[0]), LLVMGetAlignment(stores[1])));
    LLVMInstructionEraseFromParent(stores[0]);
    LLVMInstructionEraseFromParent(stores[1]);
}

void prepare_to_flatten(Kernel *kernel, Branches *branches, const Node *arm) {
    const Node *join = join_behind(arm), *head = arm->dominator;
    if (!join || head->successors.count != 2 || lookup(&branches->listed, head))
        return;
    const Node *other = head->successors.items[head->successors.items[0] == arm];
    if (other != join && join_behind(other) != join)
        return;
    Branch branch = {head->terminator,
                     !bridge_is_uniform(kernel->analyses, LLVMGetCondition(head->terminator))};
    remember(kernel->arena, &branches->listed, head, head->terminator);
    PUSH(kernel->arena, branches->list, branch);
    if (other != join && branch.divergent)
        merge_stores(kernel, arm, other, join);
}

// Negative if something in the block must not run unconditionally.
static double speculated_work(const Kernel *kernel, LLVMBasicBlockRef block) {
    double work = 0;
    foreach_ir_instr (instr, block) {
        if (LLVMIsATerminatorInst(instr))
            break;
        if (!bridge_is_speculatable(instr) || bridge_reads_memory(instr) ||
            bridge_is_convergent(instr))
            return -1;
        work += work_of(kernel, instr);
    }
    return work;
}

static LLVMBasicBlockRef only_successor(LLVMBasicBlockRef block) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    return LLVMGetNumSuccessors(end) == 1 ? LLVMGetSuccessor(end, 0) : NULL;
}

static void flatten(Kernel *kernel, Branch branch) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(branch.instr);
    LLVMBasicBlockRef arms[] = {LLVMGetSuccessor(branch.instr, 0),
                                LLVMGetSuccessor(branch.instr, 1)};
    LLVMBasicBlockRef join = only_successor(arms[1]) == arms[0] ? arms[0] : only_successor(arms[0]);
    double total = 0;
    for (int i = 0; i < 2; i++) {
        double work = arms[i] == join ? 0 : speculated_work(kernel, arms[i]);
        if (work < 0 || (arms[i] != join && only_successor(arms[i]) != join))
            return;
        total += work;
    }
    foreach_ir_instr (phi, join) {
        if (LLVMIsAPHINode(phi))
            total += words_of(kernel, LLVMTypeOf(phi));
    }
    if (total > (branch.divergent ? MAX_FLATTENED_WORK : 0))
        return;
    for (int i = 0; i < 2; i++) {
        foreach_ir_instr (instr, arms[i]) {
            if (arms[i] != join && !LLVMIsATerminatorInst(instr))
                bridge_speculate(instr, branch.instr);
        }
    }
    LLVMBuilderRef builder = build_before(kernel, branch.instr);
    foreach_ir_instr (phi, join) {
        if (!LLVMIsAPHINode(phi))
            break;
        unsigned taken = LLVMGetIncomingBlock(phi, 0) != (arms[0] == join ? head : arms[0]);
        replace_instr(phi, LLVMBuildSelect(builder, LLVMGetCondition(branch.instr),
                                           LLVMGetIncomingValue(phi, taken),
                                           LLVMGetIncomingValue(phi, !taken), ""));
    }
    LLVMBuildBr(builder, join);
    LLVMInstructionEraseFromParent(branch.instr);
    for (int i = 0; i < 2; i++) {
        if (arms[i] != join)
            LLVMDeleteBasicBlock(arms[i]);
    }
}

void flatten_branches(Kernel *kernel, const Branches *branches) {
    bridge_invalidate_analyses(kernel->analyses);
    bridge_remove_dead_code(kernel->function);
    foreach_item (branch, branches->list)
        flatten(kernel, *branch);
}
