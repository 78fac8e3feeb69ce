#include "rewrite/fusion.h"

#include "codegen/ir_walk.h"
#include "rewrite/elements.h"

static bool is_sum(LLVMValueRef instr) {
    return opcode_of(instr) == LLVMFAdd || opcode_of(instr) == LLVMFSub;
}

static bool keeps_the_product(LLVMValueRef instr) {
    return opcode_of(instr) == LLVMFNeg || opcode_of(instr) == LLVMFPExt;
}

// Fusion looks through these. Selection takes most vectors apart, so their elements count singly.
static bool is_transparent(LLVMValueRef instr) {
    return keeps_the_product(instr) || only_rearranges(instr);
}

static LLVMValueRef product_behind(const Kernel *kernel, Element part) {
    for (int steps = 0; is_transparent(part.whole) && steps < 3; steps++) {
        uint32_t bytes = element_bytes(kernel, part.whole);
        part = trace_part(kernel, part, bytes);
        if (!keeps_the_product(part.whole) || element_bytes(kernel, part.whole) != bytes)
            break;
        LLVMValueRef source = LLVMGetOperand(part.whole, 0);
        part = (Element){source, part.offset / bytes * element_bytes(kernel, source)};
    }
    return opcode_of(part.whole) == LLVMFMul ? part.whole : NULL;
}

bool is_product(const Kernel *kernel, LLVMValueRef value) {
    if (!is_transparent(value) || !holds_numbers(LLVMTypeOf(value)))
        return opcode_of(value) == LLVMFMul;
    for (uint32_t at = 0; at < bytes_of(kernel, LLVMTypeOf(value));
         at += element_bytes(kernel, value)) {
        if (product_behind(kernel, (Element){value, at}))
            return true;
    }
    return false;
}

// LLVM merges each block into a predecessor that has no other successor.
static Node **find_merged_heads(const Kernel *kernel) {
    Node **heads = NEW(kernel->arena, Node *, kernel->nodes.count);
    foreach_item (item, kernel->nodes) {
        Node *node = *item;
        bool merges = node->predecessors.count == 1 && node->dominator->successors.count == 1;
        heads[node->index] = merges ? heads[node->dominator->index] : node;
    }
    return heads;
}

// In one block already, or once LLVM has sunk the product to its only user.
static bool meet(const Kernel *kernel, Node **heads, LLVMValueRef product, LLVMValueRef sum) {
    const Node *from = node_of(kernel, product), *to = node_of(kernel, sum);
    if (!from || !to)
        return LLVMGetInstructionParent(product) == LLVMGetInstructionParent(sum);
    return heads[from->index] == heads[to->index] || (only_user(product) && from->loop == to->loop);
}

// Whether LLVM looks through shuffles depends on the vectors, so splitting those may change it.
static bool is_shuffled(LLVMValueRef operand) {
    while (keeps_the_product(operand))
        operand = LLVMGetOperand(operand, 0);
    return only_rearranges(operand);
}

static uint64_t count_for_sum(const Kernel *kernel, Node **heads, LLVMValueRef sum) {
    uint64_t count = 0, bytes = element_bytes(kernel, sum);
    for (uint32_t at = 0; at < bytes_of(kernel, LLVMTypeOf(sum)); at += bytes) {
        for (int i = 0; i < 2; i++) {
            LLVMValueRef operand = LLVMGetOperand(sum, i);
            LLVMValueRef product = product_behind(kernel, (Element){operand, at});
            // Of two products, LLVM takes the one with fewer uses.
            if (product && meet(kernel, heads, product, sum))
                count += (bytes + is_shuffled(operand)) << (16 * i + (only_user(product) ? 0 : 32));
        }
    }
    return count;
}

static uint64_t count_in(const Kernel *kernel, Node **heads, LLVMValueRef function) {
    uint64_t count = 0;
    foreach_in_function (instr, function) {
        if (function == kernel->function && real_callee(instr) &&
            LLVMIsAFunction(LLVMGetCalledValue(instr)) && LLVMGetCalledValue(instr) != function)
            count += count_in(kernel, heads, LLVMGetCalledValue(instr));
        count += is_sum(instr) ? count_for_sum(kernel, heads, instr) : 0;
    }
    return count;
}

uint64_t count_fusions(const Kernel *kernel) {
    return count_in(kernel, find_merged_heads(kernel), kernel->function);
}

static bool is_only_for_sums_behind(LLVMValueRef instr, const PointerMap *behind) {
    bool fuses = false;
    foreach_use_of (use, instr) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_behind = lookup(behind, user);
        if (!is_behind && !LLVMIsAPHINode(user) &&
            LLVMGetInstructionParent(user) == LLVMGetInstructionParent(instr))
            return false;
        fuses |= is_behind && (is_sum(user) || is_transparent(user));
    }
    return fuses;
}

LLVMValueRef keep_products_with_sums(Kernel *kernel, LLVMValueRef split, const PointerMap *fixed) {
    PointerMap behind = {0};
    for (LLVMValueRef instr = split; instr; instr = LLVMGetNextInstruction(instr))
        remember(kernel->arena, &behind, instr, instr);
    for (LLVMValueRef instr = LLVMGetPreviousInstruction(split), previous; instr;
         instr = previous) {
        previous = LLVMGetPreviousInstruction(instr);
        if (lookup(fixed, instr) || !is_product(kernel, instr) ||
            !is_only_for_sums_behind(instr, &behind))
            continue;
        bridge_speculate(instr, split);
        remember(kernel->arena, &behind, instr, instr);
        split = instr;
    }
    return split;
}

bool may_round_differently(LLVMValueRef instr) {
    return is_sum(instr) || opcode_of(instr) == LLVMFMul ||
           calls_intrinsic(instr, "llvm.fmuladd.") ||
           (LLVMCanValueUseFastMathFlags(instr) && LLVMGetFastMathFlags(instr));
}
