// Decides whether a load may join a batch.
#include "rewrite/batch.h"

#include "rewrite/barriers.h"
#include "rewrite/fusion.h"
#include "rewrite/tuning.h"

static const char WRITTEN[] = "its memory may be written on the way";
static const char SHARED[] = "another wave may write its memory ahead of a barrier on the way";
static const char ORDERED[] = "an atomic, volatile or unknown operation is in the way";
static const char TOO_FAR[] = "too many writes are in the way";
static const char LATE_ADDRESS[] = "its address or its condition is not known earlier";

typedef struct {
    Kernel *kernel;
    Batch *batch;
    int budget;
} Slice;

Batch *new_batch(Kernel *kernel, Chain *chain, uint32_t at, bool ahead) {
    Batch *batch = NEW(kernel->arena, Batch, 1);
    *batch = (Batch){.chain = chain, .at = at, .ahead = ahead};
    return batch;
}

LLVMValueRef incoming_value(const Kernel *kernel, LLVMValueRef phi, const Node *from) {
    return LLVMGetIncomingValue(phi, incoming_node(kernel, phi, 0) != from);
}

// The position in `chain->effects` of the first step from `index` on.
static uint32_t first_effect(const Chain *chain, uint32_t index) {
    uint32_t low = 0, high = chain->effects.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (chain->effects.items[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The steps with an effect that a step crosses on its way to the batch.
typedef struct {
    const Chain *chain;
    uint32_t first, count;
} Crossed;

static Crossed crossed_by(const Batch *batch, const Step *step) {
    const Chain *chain = batch->chain;
    uint32_t from = first_effect(chain, batch->at), to = first_effect(chain, index_of(chain, step));
    return (Crossed){chain, from, (batch->ahead ? chain->effects.count : 0) + to - from};
}

static const Step *crossed_step(Crossed crossed, uint32_t i) {
    const IdList *effects = &crossed.chain->effects;
    return &crossed.chain->steps.items[effects->items[(crossed.first + i) % effects->count]];
}

static bool may_overwrite(Kernel *kernel, LLVMValueRef writer, const Step *load, bool same_values) {
    return bridge_may_overwrite(kernel->analyses, writer, load->instr, load->read.pointer,
                                same_values);
}

static bool is_constant_memory(Kernel *kernel, const Step *load) {
    LLVMValueRef pointer = load->read.pointer;
    return has_metadata(load->instr, "invariant.load") ||
           address_space(pointer) == SPACE_CONSTANT ||
           bridge_is_constant_memory(kernel->analyses, pointer);
}

// A write that another wave makes ahead of a barrier shows only behind it.
static bool others_may_write(Kernel *kernel, Batch *batch, const Step *load) {
    if (!batch->searched) {
        const Chain *chain = batch->chain;
        ValueList *writes = &batch->concurrent_writes;
        batch->searched = true;
        batch->writes_known =
            writes_since_barrier(kernel, chain->steps.items[batch->at].instr, writes) &&
            (!batch->ahead ||
             writes_since_barrier(kernel, entry_of(chain->head)->terminator, writes));
    }
    foreach_item (write, batch->concurrent_writes) {
        if (may_overwrite(kernel, *write, load, false))
            return true;
    }
    return !batch->writes_known;
}

static const char *check_memory(Kernel *kernel, Batch *batch, const Step *load) {
    const Step *steps = batch->chain->steps.items;
    Crossed crossed = crossed_by(batch, load);
    if (crossed.count > MAX_CROSSED)
        return TOO_FAR;
    bool synchronises = false, diverges = false;
    for (uint32_t i = 0; i < crossed.count; i++) {
        Effect effect = crossed_step(crossed, i)->effect;
        if (effect >= EFFECT_ORDERED)
            return ORDERED;
        synchronises |= effect == EFFECT_FENCE || effect == EFFECT_BARRIER;
        diverges |= effect == EFFECT_BARRIER && !is_in_step(kernel, crossed_step(crossed, i)->node);
    }
    if (is_constant_memory(kernel, load))
        return NULL;
    for (uint32_t i = 0; i < crossed.count; i++) {
        const Step *step = crossed_step(crossed, i);
        bool same_values = !synchronises && !batch->ahead && step->place != PLACE_NESTED;
        if (step->effect == EFFECT_WRITE && may_overwrite(kernel, step->instr, load, same_values))
            return WRITTEN;
    }
    const Node *last = batch->ahead ? batch->chain->latch : steps[load->anchor].node;
    if (synchronises &&
        (diverges || !is_in_step(kernel, last) || others_may_write(kernel, batch, load)))
        return SHARED;
    return NULL;
}

// Volatile accesses keep their number and their order, so all on the way must move as well.
static bool can_move_volatile(Batch *batch, const Step *load) {
    if (load->place != PLACE_CHAIN || !LLVMIsAAllocaInst(LLVMGetOperand(load->instr, 0)))
        return false;
    Crossed crossed = crossed_by(batch, load);
    for (uint32_t i = 0; i < crossed.count; i++) {
        const Step *step = crossed_step(crossed, i);
        bool is_load = opcode_of(step->instr) == LLVMLoad;
        if (step->effect == EFFECT_WRITE || step->effect >= EFFECT_ORDERED || i > MAX_CROSSED ||
            (step->effect == EFFECT_PRIVATE && !(is_load && step->batch == batch && step < load)))
            return false;
    }
    return true;
}

static bool can_compute(Slice *slice, LLVMValueRef value, bool next);

static bool can_compute_edge(Slice *slice, const Node *from, bool next);

// The condition under which a block runs.
static bool can_compute_guard(Slice *slice, const Node *node, bool next) {
    if (step_of(slice->batch->chain, node->terminator)->place == PLACE_CHAIN)
        return true;
    foreach_item (predecessor, node->predecessors) {
        if (!can_compute_edge(slice, *predecessor, next))
            return false;
    }
    return true;
}

static bool can_compute_edge(Slice *slice, const Node *from, bool next) {
    LLVMValueRef branch = from->terminator;
    return step_of(slice->batch->chain, branch)->place != PLACE_NESTED &&
           bridge_is_branch(branch) && can_compute_guard(slice, from, next) &&
           (from->successors.count == 1 || can_compute(slice, LLVMGetCondition(branch), next));
}

static bool can_compute_operands(Slice *slice, LLVMValueRef instr, bool next) {
    for (int i = 0; i < LLVMGetNumOperands(instr); i++) {
        if (!can_compute(slice, LLVMGetOperand(instr, i), next))
            return false;
    }
    return true;
}

static bool add_member(Slice *slice, Step *step, bool next) {
    Batch *batch = slice->batch;
    if (next != batch->ahead || !can_compute_guard(slice, step->node, next) ||
        !can_compute_operands(slice, step->instr, next))
        return false;
    step->batch = batch;
    PUSH(slice->kernel->arena, batch->members, step);
    return true;
}

// Whether a step that moves has its value in time.
static bool can_use_moved(Slice *slice, const Step *step, bool next) {
    Batch *batch = slice->batch, *other = step->batch;
    if (other == batch)
        return next == batch->ahead && !step->is_load;
    if (batch->ahead || other->ahead || other->at >= batch->at)
        return false;
    other->needed = true;
    return true;
}

// `next` asks for the value of the next iteration.
static bool can_compute(Slice *slice, LLVMValueRef value, bool next) {
    Batch *batch = slice->batch;
    Chain *chain = batch->chain;
    Step *step = step_of(chain, value);
    if (!step)
        return true;
    if (!next && index_of(chain, step) < batch->at) // a product may yet move to its sum
        return step->node != chain->steps.items[batch->at].node ||
               !is_product(slice->kernel, value);
    if (step->batch)
        return can_use_moved(slice, step, next);
    if (step->visited[next] == chain->visits)
        return true;
    if (step->place == PLACE_NESTED || slice->budget-- <= 0)
        return false;
    step->visited[next] = chain->visits;
    switch (opcode_of(value)) {
    case LLVMPHI:
        if (step->node == chain->head)
            return can_compute(slice, incoming_value(slice->kernel, value, chain->latch), false);
        foreach_item (predecessor, step->node->predecessors) {
            if (!can_compute_edge(slice, *predecessor, next))
                return false;
        }
        return can_compute_operands(slice, value, next);
    case LLVMFreeze:
        return add_member(slice, step, next);
    case LLVMLoad:
        if (step->effect == EFFECT_PRIVATE)
            return can_move_volatile(batch, step) && add_member(slice, step, next);
        if (step->is_load || step->effect != EFFECT_NONE ||
            address_space(LLVMGetOperand(value, 0)) != SPACE_CONSTANT)
            return false;
        break;
    case LLVMAlloca:
        return false;
    default:
        if (bridge_reads_memory(value) || bridge_has_side_effects(value) ||
            bridge_is_convergent(value) || may_round_differently(value))
            return false;
    }
    return step->place == PLACE_CHAIN || bridge_is_speculatable(value)
               ? can_compute_operands(slice, value, next)
               : add_member(slice, step, next);
}

static bool can_compute_load(Slice *slice, const Step *load) {
    const Batch *batch = slice->batch;
    if (batch->ahead &&
        !can_compute(slice, LLVMGetCondition(batch->chain->latch->terminator), false))
        return false;
    return can_compute_guard(slice, load->node, batch->ahead) &&
           (LLVMIsAMemCpyInst(load->instr)
                ? can_compute(slice, load->read.pointer, batch->ahead)
                : can_compute_operands(slice, load->instr, batch->ahead));
}

static void drop_members(Batch *batch, uint32_t kept) {
    while (batch->members.count > kept)
        batch->members.items[--batch->members.count]->batch = NULL;
}

const char *add_to_batch(Kernel *kernel, Batch *batch, Step *load) {
    const char *refusal = check_memory(kernel, batch, load);
    if (refusal)
        return refusal;
    uint32_t members = batch->members.count;
    batch->chain->visits++;
    if (!can_compute_load(&(Slice){kernel, batch, MAX_SLICE}, load)) {
        drop_members(batch, members);
        return LATE_ADDRESS;
    }
    load->batch = batch;
    batch->words += words_of(kernel, load->read.type);
    PUSH(kernel->arena, batch->loads, load);
    PUSH(kernel->arena, batch->members, load);
    return NULL;
}

void cancel_batch(Batch *batch) {
    drop_members(batch, 0);
    batch->loads.count = 0;
}
