#include "rewrite/anchor.h"

#include "rewrite/tuning.h"

static bool is_pure(LLVMValueRef instr) {
    return !bridge_reads_memory(instr) && !bridge_has_side_effects(instr) &&
           !bridge_is_convergent(instr);
}

static LLVMTypeRef integer_type(const Kernel *kernel, LLVMValueRef value) {
    return LLVMIntTypeInContext(kernel->context, 8 * bytes_of(kernel, LLVMTypeOf(value)));
}

// Selection replaces the call with its first argument, and drops the others.
static LLVMValueRef build_annotation(Kernel *kernel, LLVMValueRef value, LLVMValueRef line) {
    LLVMContextRef context = kernel->context;
    LLVMTypeRef types[] = {integer_type(kernel, value),
                           LLVMPointerTypeInContext(context, SPACE_CONSTANT)};
    LLVMValueRef arguments[] = {LLVMBuildBitCast(kernel->builder, value, types[0], ""),
                                LLVMConstNull(types[1]), LLVMConstNull(types[1]), line};
    return build_intrinsic(kernel, "llvm.annotation", types, 2, arguments, 4);
}

LLVMValueRef build_anchor(Kernel *kernel, LLVMValueRef value) {
    return build_annotation(kernel, value, LLVMConstNull(LLVMInt32TypeInContext(kernel->context)));
}

LLVMValueRef build_divergent_anchor(Kernel *kernel, LLVMValueRef value) {
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    LLVMValueRef all[] = {LLVMConstAllOnes(word), LLVMConstNull(word)};
    return build_annotation(kernel, value,
                            build_intrinsic(kernel, "llvm.amdgcn.mbcnt.lo", NULL, 0, all, 2));
}

// The integer or vector of words that a VGPR operand of the value has; NULL if there is none.
static LLVMTypeRef operand_type(const Kernel *kernel, LLVMValueRef value) {
    uint32_t bytes = bytes_of(kernel, LLVMTypeOf(value));
    if (!holds_numbers(LLVMTypeOf(value)) || (bytes & (bytes - 1)) || bytes > 4 * MAX_VECTOR_WORDS)
        return NULL;
    return bytes <= 4 ? integer_type(kernel, value)
                      : LLVMVectorType(LLVMInt32TypeInContext(kernel->context), bytes / 4);
}

// One statement for each, since all operands of a statement must be in registers at once.
void build_use(Kernel *kernel, const ValueList *values) {
    LLVMBuilderRef builder = kernel->builder;
    foreach_item (value, *values) {
        LLVMTypeRef type = operand_type(kernel, *value);
        if (!type)
            continue;
        LLVMValueRef operand = LLVMBuildBitCast(builder, *value, type, "");
        if (bytes_of(kernel, type) == 1) {
            type = LLVMInt32TypeInContext(kernel->context);
            operand = LLVMBuildZExt(builder, operand, type, "");
        }
        type = LLVMFunctionType(LLVMVoidTypeInContext(kernel->context), &type, 1, false);
        LLVMValueRef nothing =
            LLVMGetInlineAsm(type, "", 0, "v", 1, true, false, LLVMInlineAsmDialectATT, false);
        bridge_set_accesses_no_visible_memory(
            LLVMBuildCall2(builder, type, nothing, &operand, 1, ""));
    }
}

// Whether the block needs the value, but only behind the instructions in `ahead`.
static bool is_used_only_behind(LLVMValueRef instr, const PointerMap *ahead) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instr);
    bool behind = false;
    foreach_use_of (use, instr) {
        LLVMValueRef user = LLVMGetUser(use);
        if (lookup(ahead, user))
            return false;
        behind |= LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) == block;
    }
    return behind;
}

void anchor_consumers(Kernel *kernel, LLVMValueRef split) {
    PointerMap ahead = {0}, fed = {0};
    ValueList consumers = {0};
    for (LLVMValueRef instr = first_non_phi(LLVMGetInstructionParent(split)); instr != split;
         instr = LLVMGetNextInstruction(instr)) {
        remember(kernel->arena, &ahead, instr, instr);
        bool is_fed = is_lds_load(instr);
        for (int i = 0; i < LLVMGetNumOperands(instr); i++)
            is_fed |= lookup(&fed, LLVMGetOperand(instr, i)) != NULL;
        if (is_fed)
            remember(kernel->arena, &fed, instr, instr);
        if (is_fed && is_pure(instr))
            PUSH(kernel->arena, consumers, instr);
    }
    ValueList crossing = {0};
    foreach_item (consumer, consumers) {
        if (is_used_only_behind(*consumer, &ahead))
            PUSH(kernel->arena, crossing, *consumer);
    }
    build_before(kernel, split);
    build_use(kernel, &crossing);
}
