// Holds accumulators once across a uniform if/else.
//
// LLVM lays the arms out one behind the other, with a way from the first into the second that no
// wave takes. The second arm's inputs then seem live through the first, beside its results. Here
// the if/else becomes two ifs, and the second arm reads its inputs from the phis between them,
// which hold the first arm's results on the way that skips the second.
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

typedef struct {
    Kernel *kernel;
    Node *head, *join;
    Node *arms[2];
    PointerMap input_of; // for each phi of the join
    PointerMap phi_of;   // the reverse
    uint32_t words;
} Fork;

static bool is_in_arm(const Fork *fork, int arm, const Node *node) {
    return node_dominates(fork->kernel, fork->arms[arm], node);
}

static bool is_fork(Fork *fork) {
    const Node *head = fork->head;
    if (!head->loop || !bridge_is_branch(head->terminator) || head->successors.count != 2 ||
        !(fork->join = head->post_dominator) || fork->join->loop != head->loop ||
        fork->join->index <= head->index ||
        !LLVMIsAPHINode(LLVMGetFirstInstruction(fork->join->block)))
        return false;
    for (int arm = 0; arm < 2; arm++) {
        fork->arms[arm] = head->successors.items[arm];
        if (fork->arms[arm]->predecessors.count != 1 || fork->arms[arm]->loop != head->loop)
            return false;
    }
    return true;
}

// Collects an arm. It must be left only for the join.
static bool find_arm(const Fork *fork, int arm, NodeList *nodes) {
    Kernel *kernel = fork->kernel;
    PointerMap seen = {0};
    PUSH(kernel->arena, *nodes, fork->arms[arm]);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const Node *node = nodes->items[i];
        if (i > MAX_SLICE || !bridge_is_branch(node->terminator))
            return false;
        foreach_item (successor, node->successors) {
            if (*successor == fork->join || lookup(&seen, *successor))
                continue;
            if (!is_in_arm(fork, arm, *successor))
                return false;
            remember(kernel->arena, &seen, *successor, *successor);
            PUSH(kernel->arena, *nodes, *successor);
        }
    }
    return true;
}

// A value from ahead of the branch that `value` is an update of, and that no other phi has taken.
static LLVMValueRef find_input(const Fork *fork, LLVMValueRef value, LLVMTypeRef type,
                               int *budget) {
    Kernel *kernel = fork->kernel;
    if (!opcode_of(value) || LLVMTypeOf(value) != type || --*budget < 0)
        return NULL;
    if (!is_in_arm(fork, 1, node_of(kernel, value))) {
        if (lookup(&fork->phi_of, value) || bridge_is_uniform(kernel->analyses, value))
            return NULL;
        // One that lives on behind the join would need a register of its own anyway.
        foreach_use_of (use, value) {
            const Node *user = node_of(kernel, LLVMGetUser(use));
            if (user->index >= fork->join->index &&
                !(user == fork->join && LLVMIsAPHINode(LLVMGetUser(use))))
                return NULL;
        }
        return is_defined_in_loop(kernel, value, fork->head->loop) ? value : NULL;
    }
    // The accumulator is the last operand of a multiply-add.
    for (int i = LLVMGetNumOperands(value); i-- > 0;) {
        LLVMValueRef input = find_input(fork, LLVMGetOperand(value, i), type, budget);
        if (input)
            return input;
    }
    return NULL;
}

static void pair_inputs(Fork *fork) {
    Kernel *kernel = fork->kernel;
    foreach_ir_instr (phi, fork->join->block) {
        if (!LLVMIsAPHINode(phi))
            break;
        LLVMValueRef input = NULL;
        int budget = MAX_SLICE;
        for (unsigned i = 0; i < LLVMCountIncoming(phi) && !input; i++) {
            if (is_in_arm(fork, 1, incoming_node(kernel, phi, i)))
                input = find_input(fork, LLVMGetIncomingValue(phi, i), LLVMTypeOf(phi), &budget);
        }
        if (!input)
            continue;
        remember(kernel->arena, &fork->input_of, phi, input);
        remember(kernel->arena, &fork->phi_of, input, phi);
        fork->words += words_of(kernel, LLVMTypeOf(phi));
    }
}

static void retarget(LLVMValueRef branch, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        if (LLVMGetSuccessor(branch, i) == from)
            LLVMSetSuccessor(branch, i, to);
    }
}

// Moves the first arm's part of a phi to a new phi in `between`, and returns that.
static LLVMValueRef split_phi(const Fork *fork, LLVMValueRef phi, LLVMBasicBlockRef between,
                              PointerMap *renamed) {
    Kernel *kernel = fork->kernel;
    LLVMValueRef input = lookup(&fork->input_of, phi);
    LLVMValueRef middle = build_phi(kernel, between, LLVMTypeOf(phi));
    add_incoming(middle, input ? input : LLVMGetPoison(LLVMTypeOf(phi)), fork->head->block);
    for (unsigned i = LLVMCountIncoming(phi); i-- > 0;) {
        if (!is_in_arm(fork, 0, incoming_node(kernel, phi, i)))
            continue;
        add_incoming(middle, LLVMGetIncomingValue(phi, i), LLVMGetIncomingBlock(phi, i));
        bridge_remove_incoming(phi, i);
    }
    if (input)
        remember(kernel->arena, renamed, input, middle);
    return middle;
}

static void rename_operand(LLVMValueRef instr, unsigned index, const PointerMap *renamed) {
    LLVMValueRef middle = lookup(renamed, LLVMGetOperand(instr, index));
    if (middle)
        LLVMSetOperand(instr, index, middle);
}

static void separate_arms(const Fork *fork, const NodeList *first, const NodeList *second) {
    Kernel *kernel = fork->kernel;
    LLVMValueRef branch = fork->head->terminator;
    LLVMBasicBlockRef join = fork->join->block, later = fork->arms[1]->block;
    LLVMBasicBlockRef between = LLVMInsertBasicBlockInContext(kernel->context, later, "");
    LLVMPositionBuilderAtEnd(build_before(kernel, branch), between);
    LLVMBuildCondBr(kernel->builder, LLVMGetCondition(branch), join, later);

    PointerMap renamed = {0};
    ValueList phis = {0}, middles = {0};
    foreach_ir_instr (phi, join) {
        if (!LLVMIsAPHINode(phi))
            break;
        PUSH(kernel->arena, phis, phi);
        PUSH(kernel->arena, middles, split_phi(fork, phi, between, &renamed));
    }
    for (uint32_t p = 0; p < phis.count; p++) {
        for (unsigned i = 0; i < LLVMCountIncoming(phis.items[p]); i++) {
            if (is_in_arm(fork, 1, incoming_node(kernel, phis.items[p], i)))
                rename_operand(phis.items[p], i, &renamed);
        }
        add_incoming(phis.items[p], middles.items[p], between);
    }
    foreach_item (node, *second) {
        foreach_ir_instr (instr, (*node)->block) {
            for (int i = 0; i < LLVMGetNumOperands(instr); i++)
                rename_operand(instr, i, &renamed);
            if (LLVMIsAPHINode(instr) && *node == fork->arms[1])
                bridge_set_incoming_block(instr, 0, between);
        }
    }
    foreach_item (node, *first)
        retarget((*node)->terminator, join, between);
    retarget(branch, later, between);
}

// Returns the words that it saves at the first fork from node `*next` on.
static uint32_t share_at_next_fork(Kernel *kernel, uint32_t *next) {
    while (*next < kernel->nodes.count) {
        Fork fork = {.kernel = kernel, .head = kernel->nodes.items[(*next)++]};
        NodeList first = {0}, second = {0};
        if (!is_fork(&fork) ||
            !bridge_is_uniform(kernel->analyses, LLVMGetCondition(fork.head->terminator)) ||
            !find_arm(&fork, 0, &first) || !find_arm(&fork, 1, &second))
            continue;
        pair_inputs(&fork);
        if (fork.words < 2 * MIN_WORDS_SAVED)
            continue;
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "SharedAccumulators",
               location_of(kernel, fork.head->terminator),
               "both arms of a uniform branch update {Registers:d} VGPRs in place",
               (int)fork.words);
        if (!kernel->dry_run)
            separate_arms(&fork, &first, &second);
        return fork.words;
    }
    return 0;
}

double share_accumulators(Kernel *kernel) {
    uint32_t most = 0, next = 0, words;
    for (int forks = 0; forks < MAX_NESTING && (words = share_at_next_fork(kernel, &next));
         forks++) {
        most = MAX(most, words);
        if (!kernel->dry_run && !kernel_refresh(kernel))
            break;
    }
    return most;
}
