#include "rewrite/effects.h"

#include "codegen/ir_walk.h"

#include <string.h>

enum { MAX_COPY_BYTES = 64 };

// Intrinsics that LLVM's attributes describe too coarsely. The first prefix that matches counts.
static const struct {
    const char *prefix;
    Effect effect;
} known_intrinsics[] = {
    {"llvm.assume", EFFECT_NONE},
    {"llvm.experimental.noalias.scope.decl", EFFECT_NONE},
    {"llvm.annotation", EFFECT_NONE},
    {"llvm.lifetime.", EFFECT_PRIVATE},
    {"llvm.amdgcn.wave.barrier", EFFECT_FENCE},
    {"llvm.amdgcn.s.waitcnt", EFFECT_FENCE},
    {"llvm.amdgcn.s.wait.", EFFECT_FENCE},
    {"llvm.amdgcn.sched.", EFFECT_ORDERED},
    {"llvm.amdgcn.iglp.", EFFECT_ORDERED},
    {"llvm.amdgcn.s.setprio", EFFECT_ORDERED},
};

// Nothing, or one vector instruction, with no clobber and no operand in memory.
static bool is_plain_assembly(LLVMValueRef call, AsmEffects text) {
    size_t length;
    const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    return (text.plain || !text.statements) && !memchr(constraints, '~', length) &&
           !memchr(constraints, '*', length);
}

static Effect write_effect(LLVMValueRef pointer) {
    unsigned space = address_space(pointer);
    return space == SPACE_LDS       ? EFFECT_NONE
           : space == SPACE_PRIVATE ? EFFECT_PRIVATE
                                    : EFFECT_WRITE;
}

static bool is_volatile_copy(LLVMValueRef call) {
    return !LLVMIsNull(LLVMGetOperand(call, 3));
}

static Effect call_effect(LLVMValueRef call) {
    AsmEffects text;
    if (is_assembly(call, &text)) {
        bool ordered = bridge_has_side_effects(call);
        if (is_plain_assembly(call, text))
            return ordered ? EFFECT_PRIVATE : EFFECT_NONE;
        return ordered || bridge_reads_memory(call) ? EFFECT_UNKNOWN : EFFECT_NONE;
    }
    if (strcmp(intrinsic_name(call), "llvm.amdgcn.s.barrier") == 0)
        return EFFECT_BARRIER;
    for (size_t i = 0; i < COUNT_OF(known_intrinsics); i++) {
        if (calls_intrinsic(call, known_intrinsics[i].prefix))
            return known_intrinsics[i].effect;
    }
    if (LLVMIsAMemIntrinsic(call))
        return is_volatile_copy(call) ? EFFECT_ORDERED : write_effect(LLVMGetOperand(call, 0));
    if (!bridge_has_side_effects(call))
        return EFFECT_NONE;
    return LLVMIsAIntrinsicInst(call) && bridge_only_accesses_arguments(call) &&
                   !bridge_is_convergent(call)
               ? EFFECT_ORDERED
               : EFFECT_UNKNOWN;
}

static Effect fence_effect(LLVMValueRef fence) {
    static const char *const scopes[] = {"workgroup", "workgroup-one-as", "wavefront",
                                         "wavefront-one-as"};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        if (LLVMGetAtomicSyncScopeID(fence) ==
            LLVMGetSyncScopeID(LLVMGetValueContext(fence), scopes[i], strlen(scopes[i])))
            return EFFECT_FENCE;
    }
    return EFFECT_ORDERED;
}

static Effect access_effect(LLVMValueRef access, LLVMValueRef pointer) {
    if (LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
        return EFFECT_ORDERED;
    if (LLVMGetVolatile(access))
        return address_space(pointer) == SPACE_PRIVATE ? EFFECT_PRIVATE : EFFECT_ORDERED;
    return LLVMIsAStoreInst(access) ? write_effect(pointer) : EFFECT_NONE;
}

Effect effect_of(LLVMValueRef instr) {
    switch (opcode_of(instr)) {
    case LLVMLoad:
        return access_effect(instr, LLVMGetOperand(instr, 0));
    case LLVMStore:
        return access_effect(instr, LLVMGetOperand(instr, 1));
    case LLVMFence:
        return fence_effect(instr);
    case LLVMCall:
        return call_effect(instr);
    default:
        return bridge_has_side_effects(instr) ? EFFECT_ORDERED : EFFECT_NONE;
    }
}

// Whether it waits for some of the vector memory accesses, and not for all or none.
static bool is_counted_wait(const Kernel *kernel, LLVMValueRef instr) {
    enum { NO_WAIT = 63 };
    bool packed = calls_intrinsic(instr, "llvm.amdgcn.s.waitcnt");
    if (!packed && !calls_intrinsic(instr, "llvm.amdgcn.s.wait.loadcnt"))
        return false;
    uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(instr, 0));
    if (packed)
        count = kernel->generation >= 11 ? count >> 10 & 63 : (count & 15) | (count >> 10 & 48);
    return count && count != NO_WAIT;
}

bool counts_loads_by_hand(const Kernel *kernel) {
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            AsmEffects text;
            if (is_assembly(instr, &text) ? text.counts_loads : is_counted_wait(kernel, instr))
                return true;
        }
    }
    return false;
}

bool writes_mode(LLVMValueRef function) {
    foreach_in_function (instr, function) {
        AsmEffects text;
        if (is_assembly(instr, &text)
                ? text.writes_mode
                : calls_intrinsic(instr, "llvm.amdgcn.s.setreg") ||
                      calls_intrinsic(instr, "llvm.set.") || calls_intrinsic(instr, "llvm.reset."))
            return true;
    }
    return false;
}

static bool is_global(LLVMValueRef pointer) {
    return address_space(pointer) == SPACE_GLOBAL || address_space(pointer) == SPACE_CONSTANT;
}

static bool is_small_copy(const Kernel *kernel, LLVMValueRef call, Read *read) {
    LLVMValueRef size = LLVMGetOperand(call, 2);
    uint64_t bytes = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 0;
    if (!bytes || bytes % 4 || bytes > MAX_COPY_BYTES || is_volatile_copy(call))
        return false;
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    *read = (Read){LLVMGetOperand(call, 1), bytes == 4 ? word : LLVMVectorType(word, bytes / 4)};
    return is_global(read->pointer);
}

bool is_global_read(const Kernel *kernel, LLVMValueRef instr, Read *read) {
    if (LLVMIsAMemCpyInst(instr))
        return is_small_copy(kernel, instr, read);
    *read = (Read){NULL, LLVMTypeOf(instr)};
    if (opcode_of(instr) == LLVMLoad) {
        read->pointer = LLVMGetOperand(instr, 0);
        return is_global(read->pointer) && effect_of(instr) == EFFECT_NONE;
    }
    if (!calls_intrinsic(instr, "llvm.amdgcn.raw.ptr.buffer.load."))
        return false;
    read->pointer = LLVMGetOperand(instr, 0);
    // The last argument is the cache policy, which may ask for coherence or for a volatile access.
    return LLVMIsNull(LLVMGetOperand(instr, LLVMGetNumArgOperands(instr) - 1));
}

double work_of(const Kernel *kernel, LLVMValueRef instr) {
    enum { MATRIX_WORK = 6, DIVISION_WORK = 10, CALL_WORK = 30 };
    switch (opcode_of(instr)) {
    case LLVMPHI:
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMFNeg:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMFence:
        return 0;
    case LLVMGetElementPtr:
        return !LLVMIsAConstant(LLVMGetOperand(instr, LLVMGetNumOperands(instr) - 1));
    case LLVMStore:
        return 1;
    case LLVMFDiv:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return DIVISION_WORK;
    case LLVMCall:
        if (strstr(intrinsic_name(instr), "mma") || strstr(intrinsic_name(instr), "mfma"))
            return MATRIX_WORK;
        if (real_callee(instr))
            return CALL_WORK;
        break;
    default:
        break;
    }
    return words_of(kernel, LLVMTypeOf(instr));
}

double total_work(const Kernel *kernel) {
    double total = 1;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block)
            total += (*node)->frequency * work_of(kernel, instr);
    }
    return total;
}
