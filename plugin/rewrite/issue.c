// Issues batches: builds the early loads with their addresses and guards, and removes the old ones.
#include "rewrite/batch.h"

#include "rewrite/anchor.h"
#include "rewrite/flatten.h"
#include "rewrite/fusion.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef enum { ITERATION_SAME, ITERATION_NEXT, ITERATION_FIRST, ITERATION_COUNT } Iteration;

// A block that runs under a condition.
typedef struct {
    LLVMValueRef condition;
    LLVMValueRef branch; // into it
    LLVMValueRef end;    // its terminator
} Guard;

typedef struct {
    Kernel *kernel;
    const Batch *batch;
    LLVMValueRef outside;               // what needs no guard goes ahead of this
    PointerMap values[ITERATION_COUNT]; // by instruction and, for guards, by node
    Guard guard;                        // that is open
    const Node *guarded;                // the block whose instructions go into it
    Guard inner;                        // that is open within it, for an if within an if
    const Node *nested;                 // the block whose instructions go into that one
    PointerMap guarded_values;
    const Node *needed_behind; // a block whose values in the open guard others may need
} Issuer;

static LLVMValueRef value_in(Issuer *issuer, LLVMValueRef value, Iteration iteration);

static Guard open_guard(Kernel *kernel, LLVMValueRef condition, LLVMValueRef before) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(before);
    LLVMBasicBlockRef tail = bridge_split_block(before);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(head);
    LLVMBasicBlockRef body = bridge_split_block(end);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(head);
    LLVMValueRef branch = LLVMBuildCondBr(build_before(kernel, jump), condition, body, tail);
    LLVMInstructionEraseFromParent(jump);
    return (Guard){condition, branch, end};
}

// The value behind the guard: `value` if it was entered, and `otherwise` if not.
static LLVMValueRef leave_guard(Kernel *kernel, Guard guard, LLVMValueRef value,
                                LLVMValueRef otherwise) {
    LLVMValueRef phi = build_phi(kernel, LLVMGetSuccessor(guard.end, 0), LLVMTypeOf(value));
    add_incoming(phi, value, LLVMGetInstructionParent(guard.end));
    add_incoming(phi, otherwise ? otherwise : LLVMGetPoison(LLVMTypeOf(value)),
                 LLVMGetInstructionParent(guard.branch));
    return phi;
}

// With selects, so that a condition which the original never reaches may be poison. NULL is true.
static LLVMValueRef both(Issuer *issuer, LLVMValueRef first, LLVMValueRef second) {
    if (!first || !second)
        return first ? first : second;
    return LLVMBuildSelect(build_before(issuer->kernel, issuer->outside), first, second,
                           LLVMConstNull(LLVMTypeOf(first)), "");
}

static LLVMValueRef guard_of(Issuer *issuer, const Node *node, Iteration iteration);

static bool forks(const Node *node) {
    return node->successors.count == 2 && node->successors.items[0] != node->successors.items[1];
}

static LLVMValueRef branch_condition(Issuer *issuer, const Node *from, const Node *to,
                                     Iteration iteration, LLVMValueRef before) {
    LLVMValueRef taken = value_in(issuer, LLVMGetCondition(from->terminator), iteration);
    return from->successors.items[0] == to
               ? taken
               : LLVMBuildNot(build_before(issuer->kernel, before), taken, "");
}

static LLVMValueRef edge_condition(Issuer *issuer, const Node *from, const Node *to,
                                   Iteration iteration) {
    LLVMValueRef reached = guard_of(issuer, from, iteration);
    return both(issuer, reached,
                forks(from) ? branch_condition(issuer, from, to, iteration, issuer->outside)
                            : NULL);
}

// NULL for a block that always runs.
static LLVMValueRef guard_of(Issuer *issuer, const Node *node, Iteration iteration) {
    if (step_of(issuer->batch->chain, node->terminator)->place == PLACE_CHAIN)
        return NULL;
    LLVMValueRef any = lookup(&issuer->values[iteration], node);
    if (any)
        return any;
    foreach_item (predecessor, node->predecessors) {
        LLVMValueRef edge = edge_condition(issuer, *predecessor, node, iteration);
        if (!edge)
            return NULL;
        any =
            any ? LLVMBuildOr(build_before(issuer->kernel, issuer->outside), any, edge, "") : edge;
    }
    remember(issuer->kernel->arena, &issuer->values[iteration], node, any);
    return any;
}

static LLVMValueRef select_for_phi(Issuer *issuer, const Step *phi, Iteration iteration) {
    LLVMValueRef result = value_in(issuer, LLVMGetIncomingValue(phi->instr, 0), iteration);
    for (unsigned i = 1; i < LLVMCountIncoming(phi->instr); i++) {
        const Node *from = incoming_node(issuer->kernel, phi->instr, i);
        LLVMValueRef edge = edge_condition(issuer, from, phi->node, iteration);
        LLVMValueRef value = value_in(issuer, LLVMGetIncomingValue(phi->instr, i), iteration);
        result = edge ? LLVMBuildSelect(build_before(issuer->kernel, issuer->outside), edge, value,
                                        result, "")
                      : value;
    }
    return result;
}

static LLVMValueRef clone_for(Issuer *issuer, LLVMValueRef instr, Iteration iteration) {
    static const char *const scoped[] = {"alias.scope", "noalias", "llvm.access.group",
                                         "DIAssignID"};
    LLVMValueRef clone = LLVMInstructionClone(instr);
    for (int i = 0; i < LLVMGetNumOperands(instr); i++)
        LLVMSetOperand(clone, i, value_in(issuer, LLVMGetOperand(instr, i), iteration));
    // These hold within one call or iteration, which the clone may leave.
    for (size_t i = 0; i < COUNT_OF(scoped); i++)
        LLVMSetMetadata(
            clone, LLVMGetMDKindIDInContext(issuer->kernel->context, scoped[i], strlen(scoped[i])),
            NULL);
    return clone;
}

// Where an instruction of a block with an open guard goes.
static LLVMValueRef place_within(const Issuer *issuer, const Node *node) {
    return !issuer->nested          ? issuer->guard.end
           : node == issuer->nested ? issuer->inner.end
                                    : issuer->inner.branch;
}

static LLVMValueRef value_in(Issuer *issuer, LLVMValueRef value, Iteration iteration) {
    Kernel *kernel = issuer->kernel;
    const Chain *chain = issuer->batch->chain;
    const Step *step = step_of(chain, value);
    if (!step || (iteration == ITERATION_SAME && index_of(chain, step) < issuer->batch->at))
        return value;
    const Node *guarded = issuer->guarded;
    bool inside = guarded && (step->node == guarded || step->node == issuer->nested) &&
                  !LLVMIsAPHINode(value);
    LLVMValueRef known = inside ? lookup(&issuer->guarded_values, value) : NULL;
    known = known ? known : lookup(&issuer->values[iteration], value);
    if (known || step->batch)
        return known ? known : step->early;
    if (LLVMIsAPHINode(value) && step->node == chain->head)
        return iteration == ITERATION_FIRST
                   ? incoming_value(kernel, value, entry_of(chain->head))
                   : value_in(issuer, incoming_value(kernel, value, chain->latch), ITERATION_SAME);

    issuer->guarded = inside ? guarded : NULL;
    if (LLVMIsAPHINode(value)) {
        known = select_for_phi(issuer, step, iteration);
    } else {
        known = clone_for(issuer, value, iteration);
        bridge_speculate(known, inside ? place_within(issuer, step->node) : issuer->outside);
    }
    issuer->guarded = guarded;
    remember(kernel->arena, inside ? &issuer->guarded_values : &issuer->values[iteration], value,
             known);
    return known;
}

static LLVMValueRef repeat(Issuer *issuer, const Step *step, Iteration iteration,
                           LLVMValueRef before) {
    Kernel *kernel = issuer->kernel;
    LLVMValueRef early;
    if (LLVMIsAMemCpyInst(step->instr)) {
        LLVMValueRef pointer = value_in(issuer, step->read.pointer, iteration);
        early = LLVMBuildLoad2(build_before(kernel, before), step->read.type, pointer, "");
        LLVMSetAlignment(early, argument_alignment(step->instr, 1));
    } else {
        early = clone_for(issuer, step->instr, iteration);
        LLVMInsertIntoBuilder(build_before(kernel, before), early);
    }
    LLVMInstructionSetDebugLoc(early, LLVMInstructionGetDebugLoc(step->instr));
    return early;
}

// For `phi(load, constant)`, which the early load can stand for as a whole: that constant.
static LLVMValueRef default_value(const Step *step) {
    LLVMValueRef phi = step->place == PLACE_GUARDED ? only_user(step->instr) : NULL;
    if (opcode_of(phi) != LLVMPHI || LLVMCountIncoming(phi) != 2 ||
        step->node->successors.count != 1)
        return NULL;
    unsigned own = LLVMGetIncomingValue(phi, 0) != step->instr;
    LLVMValueRef other = LLVMGetIncomingValue(phi, !own);
    return LLVMGetIncomingBlock(phi, own) == step->node->block && LLVMIsAConstant(other) ? other
                                                                                         : NULL;
}

// Neighbours under one condition share their guard.
static void enter_guard(Issuer *issuer, const Node *node, Iteration iteration,
                        LLVMValueRef before) {
    if (issuer->needed_behind && issuer->needed_behind != node) {
        issuer->guard = (Guard){0};
        issuer->outside = before;
        issuer->needed_behind = issuer->nested = NULL;
    }
    LLVMValueRef condition = guard_of(issuer, node, iteration);
    if (condition != issuer->guard.condition) {
        issuer->guard = condition ? open_guard(issuer->kernel, condition, before) : (Guard){0};
        issuer->outside = condition ? issuer->guard.branch : before;
        issuer->guarded_values = (PointerMap){0};
        issuer->nested = NULL;
    }
    issuer->guarded = condition ? node : NULL;
}

// Whether the block is an arm of one branch, and of no other.
static bool is_arm(const Chain *chain, const Node *node) {
    const Step *end = step_of(chain, node->terminator);
    return end->place == PLACE_GUARDED && node->predecessors.count == 1 && forks(node->dominator);
}

static void enter_guards(Issuer *issuer, const Step *step, Iteration iteration,
                         LLVMValueRef before) {
    const Chain *chain = issuer->batch->chain;
    const Node *node = step->node, *outer = node;
    // An if within an if stays one, so that waves which skip the outer also skip its work.
    if (is_arm(chain, node) && is_arm(chain, node->dominator))
        outer = node->dominator;
    enter_guard(issuer, outer, iteration, before);
    if (issuer->guarded && !step->is_load)
        issuer->needed_behind = outer;
    if (issuer->nested == node)
        return;
    issuer->nested = NULL;
    if (outer == node)
        return;
    LLVMValueRef end = issuer->guard.end;
    issuer->inner =
        open_guard(issuer->kernel, branch_condition(issuer, outer, node, iteration, end), end);
    issuer->nested = node;
}

static LLVMValueRef issue_member(Issuer *issuer, const Step *step, Iteration iteration,
                                 LLVMValueRef before) {
    Kernel *kernel = issuer->kernel;
    enter_guards(issuer, step, iteration, before);
    bool guarded = issuer->guarded;
    LLVMValueRef early =
        repeat(issuer, step, iteration, guarded ? place_within(issuer, step->node) : before);
    issuer->guarded = NULL;
    if (guarded) {
        remember(kernel->arena, &issuer->guarded_values, step->instr, early);
        if (issuer->nested)
            early = leave_guard(kernel, issuer->inner, early, step->fill);
        early = leave_guard(kernel, issuer->guard, early, step->fill);
    }
    remember(kernel->arena, &issuer->values[iteration], step->instr, early);
    return early;
}

// Returns the values of the members, which are valid at `before`.
static LLVMValueRef *issue(Issuer *issuer, Iteration iteration, LLVMValueRef before) {
    const StepList *members = &issuer->batch->members;
    LLVMValueRef *values = NEW(issuer->kernel->arena, LLVMValueRef, members->count);
    issuer->outside = before;
    issuer->guard = (Guard){0};
    issuer->nested = NULL;
    // A volatile load is waited for at once, and with it all loads ahead of it.
    for (uint32_t i = 0; i < members->count; i++) {
        if (members->items[i]->effect == EFFECT_PRIVATE && !members->items[i]->is_load)
            values[i] = issue_member(issuer, members->items[i], iteration, before);
    }
    for (uint32_t i = 0; i < members->count; i++) {
        if (!values[i])
            values[i] = issue_member(issuer, members->items[i], iteration, before);
    }
    return values;
}

// As likely as LLVM takes another trip of a loop to be. At even odds half the loads would seem
// gone.
static void expect_entry(const Kernel *kernel, Guard guard) {
    enum { ENTERED = 31, SKIPPED = 1 };
    LLVMMetadataRef weights[] = {
        LLVMMDStringInContext2(kernel->context, "branch_weights", strlen("branch_weights")),
        LLVMValueAsMetadata(constant_word(kernel, ENTERED)),
        LLVMValueAsMetadata(constant_word(kernel, SKIPPED))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(kernel->context, weights, COUNT_OF(weights));
    LLVMSetMetadata(guard.branch, LLVMGetMDKindIDInContext(kernel->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(kernel->context, node));
}

static void issue_ahead(Kernel *kernel, const Batch *batch) {
    Chain *chain = batch->chain;
    LLVMValueRef preheader = make_preheader(kernel, chain->head), latch = chain->latch->terminator;
    LLVMValueRef at = batch->before;
    Issuer issuer = {.kernel = kernel, .batch = batch};
    LLVMValueRef *first = issue(&issuer, ITERATION_FIRST, preheader);

    issuer.outside = at;
    Guard again =
        open_guard(kernel, edge_condition(&issuer, chain->latch, chain->head, ITERATION_SAME), at);
    expect_entry(kernel, again);
    LLVMValueRef *next = issue(&issuer, ITERATION_NEXT, again.end);
    for (uint32_t i = 0; i < batch->members.count; i++) {
        LLVMValueRef carried = leave_guard(kernel, again, next[i], NULL);
        LLVMValueRef phi = build_phi(kernel, chain->head->block, LLVMTypeOf(carried));
        add_incoming(phi, first[i], LLVMGetInstructionParent(preheader));
        add_incoming(phi, carried, LLVMGetInstructionParent(latch));
        batch->members.items[i]->early = phi;
    }
}

// Where the loads and their uses are all guarded, LLVM must assume a path that issues them and
// skips the uses. It would wait again before it reuses a register, amid the next iteration's loads.
static void wait_on_all_paths(Kernel *kernel, const Batch *batch) {
    const Chain *chain = batch->chain;
    const Step *steps = chain->steps.items;
    uint32_t first_use = chain->steps.count;
    ValueList values = {0};
    foreach_item (item, batch->loads) {
        const Step *load = *item;
        if (load->first_use == chain->steps.count || steps[load->first_use].place == PLACE_CHAIN)
            continue;
        first_use = MIN(first_use, load->first_use);
        PUSH(kernel->arena, values, load->early);
    }
    if (!chain->head->loop || values.count < 2)
        return;
    build_before(kernel, steps[MAX(batch->at, steps[first_use].anchor)].instr);
    build_use(kernel, &values);
}

static void issue_here(Kernel *kernel, const Batch *batch) {
    Issuer issuer = {.kernel = kernel, .batch = batch};
    LLVMValueRef *values = issue(&issuer, ITERATION_SAME, batch->before);
    for (uint32_t i = 0; i < batch->members.count; i++)
        batch->members.items[i]->early = values[i];
    if (!batch->needed)
        wait_on_all_paths(kernel, batch);
}

static void remove_original(Kernel *kernel, const Step *step) {
    if (LLVMIsAMemCpyInst(step->instr)) {
        LLVMValueRef store = LLVMBuildStore(build_before(kernel, step->instr), step->early,
                                            LLVMGetOperand(step->instr, 0));
        LLVMSetAlignment(store, argument_alignment(step->instr, 0));
        LLVMInstructionEraseFromParent(step->instr);
        return;
    }
    if (step->fill)
        replace_instr(only_user(step->instr), step->early);
    replace_instr(step->instr, step->early);
}

static bool splits_block(const Batch *batch) {
    bool guarded = batch->ahead;
    foreach_item (member, batch->members)
        guarded |= (*member)->place == PLACE_GUARDED;
    return guarded;
}

// Batches at one step share their place, so that they stay in order.
static void prepare_places(Kernel *kernel, const BatchList *batches) {
    PointerMap fixed = {0}, splits = {0};
    foreach_item (batch, *batches) {
        (*batch)->before = (*batch)->chain->steps.items[(*batch)->at].instr;
        remember(kernel->arena, &fixed, (*batch)->before, *batch);
    }
    foreach_item (batch, *batches) {
        if (!splits_block(*batch) || lookup(&splits, (*batch)->before))
            continue;
        LLVMValueRef split = keep_products_with_sums(kernel, (*batch)->before, &fixed);
        anchor_consumers(kernel, split);
        remember(kernel->arena, &fixed, split, *batch);
        remember(kernel->arena, &splits, (*batch)->before, split);
    }
    foreach_item (batch, *batches) {
        LLVMValueRef split = lookup(&splits, (*batch)->before);
        (*batch)->before = split ? split : (*batch)->before;
    }
}

void issue_batches(Kernel *kernel, const BatchList *batches) {
    prepare_places(kernel, batches);
    Branches branches = {0};
    foreach_item (batch, *batches) {
        kernel->largest_batch = MAX(kernel->largest_batch, (int)(*batch)->words);
        foreach_item (load, (*batch)->loads) {
            if ((*load)->place == PLACE_GUARDED)
                prepare_to_flatten(kernel, &branches, (*load)->node);
        }
    }
    foreach_item (batch, *batches) {
        foreach_item (load, (*batch)->loads)
            (*load)->fill = default_value(*load);
    }
    foreach_item (batch, *batches)
        ((*batch)->ahead ? issue_ahead : issue_here)(kernel, *batch);
    foreach_item (batch, *batches) {
        foreach_item (member, (*batch)->members)
            remove_original(kernel, *member);
    }
    flatten_branches(kernel, &branches);
}
