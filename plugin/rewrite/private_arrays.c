// Holds in registers a private array that LLVM leaves in scratch memory because an index is known
// only at run time. The array becomes vectors of the width that the hardware can index. They are
// cut where no access spans the cut, if the ranges of the indices allow it.
#include "rewrite/effects.h"
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

typedef struct {
    LLVMValueRef instr, pointer;
    uint32_t words;
    uint32_t first, last; // the words at which it may begin
} Access;

typedef struct {
    uint32_t first, count;
    bool has_spare;    // a word behind its own, for the writes that go to a neighbour
    LLVMValueRef slot; // an alloca of one vector
} Part;

typedef struct {
    Kernel *kernel;
    LLVMValueRef alloca;
    uint32_t words;
    LIST(Access) accesses;
    ValueList markers; // of its lifetime
    LIST(Part) parts;
    bool indexed;
} Array;

static bool is_plain_data(const Kernel *kernel, LLVMTypeRef type) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel->function));
    LLVMTypeKind kind = LLVMGetTypeKind(
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
    return (kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMHalfTypeKind ||
            kind == LLVMDoubleTypeKind || kind == LLVMBFloatTypeKind) &&
           LLVMSizeOfTypeInBits(layout, type) % 32 == 0;
}

// The other side of a copy must not be an array that is being replaced.
static bool is_fill_or_copy(LLVMValueRef instr) {
    return LLVMIsAMemSetInst(instr) ||
           (LLVMIsAMemCpyInst(instr) &&
            (address_space(LLVMGetOperand(instr, 0)) == SPACE_PRIVATE) !=
                (address_space(LLVMGetOperand(instr, 1)) == SPACE_PRIVATE));
}

// 0 for what is no plain load, store, fill or copy of whole words at `pointer`.
static uint32_t words_accessed(const Array *array, LLVMValueRef instr, LLVMValueRef pointer) {
    if (is_fill_or_copy(instr)) {
        LLVMValueRef size = LLVMGetOperand(instr, 2);
        uint64_t bytes = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 0;
        return effect_of(instr) < EFFECT_ORDERED && bytes % 4 == 0 && bytes / 4 <= array->words
                   ? (uint32_t)bytes / 4
                   : 0;
    }
    bool is_store = opcode_of(instr) == LLVMStore;
    if ((!is_store && opcode_of(instr) != LLVMLoad) || LLVMGetVolatile(instr) ||
        LLVMGetOrdering(instr) != LLVMAtomicOrderingNotAtomic ||
        LLVMGetOperand(instr, is_store) != pointer)
        return 0;
    LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(instr, 0) : instr);
    return is_plain_data(array->kernel, type) ? words_of(array->kernel, type) : 0;
}

static bool add_access(Array *array, LLVMValueRef instr, LLVMValueRef pointer) {
    Analyses *analyses = array->kernel->analyses;
    uint32_t words = words_accessed(array, instr, pointer);
    if (!words || words > array->words || bridge_trailing_zeros(analyses, pointer) < 2)
        return false;
    uint64_t least, most;
    bridge_range(analyses, pointer, &least, &most);
    // An access out of bounds is undefined.
    uint32_t last = (uint32_t)MIN(most / 4, array->words - words);
    Access access = {instr, pointer, words, (uint32_t)MIN(least / 4, last), last};
    array->indexed |= access.first != access.last;
    PUSH(array->kernel->arena, array->accesses, access);
    return true;
}

static bool find_accesses(Array *array, LLVMValueRef pointer, int depth) {
    foreach_use_of (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (calls_intrinsic(user, "llvm.lifetime."))
            PUSH(array->kernel->arena, array->markers, user);
        else if (opcode_of(user) == LLVMGetElementPtr
                     ? depth == MAX_NESTING || !find_accesses(array, user, depth + 1)
                     : !add_access(array, user, pointer))
            return false;
    }
    return true;
}

static void cut_into_parts(Array *array) {
    Arena *arena = array->kernel->arena;
    bool *joined = NEW(arena, bool, array->words + 1); // to the word before
    foreach_item (access, array->accesses) {
        for (uint32_t word = access->first + 1;
             access->first != access->last && word < access->last + access->words; word++)
            joined[word] = true;
    }
    for (uint32_t first = 0, count; first < array->words; first += count) {
        for (count = 1; count < MAX_VECTOR_WORDS && joined[first + count];)
            count++;
        bool has_spare = joined[first] || joined[first + count];
        count -= has_spare && count == MAX_VECTOR_WORDS;
        PUSH(arena, array->parts, (Part){first, count, has_spare, NULL});
    }
}

// The narrowest vector that has a register class. LLVM indexes one of up to eight words with a
// select for each, so all but the smallest are widened.
static unsigned vector_width(uint32_t count) {
    return count <= 4 ? count : count <= 12 ? MAX(count, 9) : count <= 16 ? 16 : MAX_VECTOR_WORDS;
}

// Reads the word at `index`, which lies from `first` to `last`, or writes `value` to it.
static LLVMValueRef access_word(const Array *array, LLVMValueRef index, uint32_t first,
                                uint32_t last, LLVMValueRef value) {
    LLVMBuilderRef builder = array->kernel->builder;
    LLVMTypeRef word = LLVMTypeOf(index);
    LLVMValueRef result = NULL;
    foreach_item (part, array->parts) {
        if (last < part->first || first >= part->first + part->count)
            continue;
        LLVMValueRef at = LLVMBuildSub(builder, index, LLVMConstInt(word, part->first, false), "");
        LLVMValueRef inside = NULL;
        if (first < part->first || last >= part->first + part->count) {
            LLVMValueRef spare = LLVMConstInt(word, part->count, false);
            inside = LLVMBuildICmp(builder, LLVMIntULT, at, spare, "");
            at = build_intrinsic(array->kernel, "llvm.umin", &word, 1, (LLVMValueRef[]){at, spare},
                                 2);
        }
        LLVMValueRef vector =
            LLVMBuildLoad2(builder, LLVMGetAllocatedType(part->slot), part->slot, "");
        LLVMValueRef old = LLVMBuildExtractElement(builder, vector, at, "");
        result = result ? LLVMBuildSelect(builder, inside, old, result, "") : old;
        if (value)
            LLVMBuildStore(builder, LLVMBuildInsertElement(builder, vector, value, at, ""),
                           part->slot);
    }
    return result;
}

// What is written to the array, as a vector of words; NULL if it is read.
static LLVMValueRef written_words(const Array *array, const Access *access, LLVMTypeRef type) {
    LLVMBuilderRef builder = array->kernel->builder;
    if (opcode_of(access->instr) == LLVMStore)
        return LLVMBuildBitCast(
            builder, LLVMBuildFreeze(builder, LLVMGetOperand(access->instr, 0), ""), type, "");
    if (opcode_of(access->instr) == LLVMLoad || LLVMGetOperand(access->instr, 0) != access->pointer)
        return NULL;
    if (LLVMIsAMemCpyInst(access->instr)) {
        LLVMValueRef load = LLVMBuildLoad2(builder, type, LLVMGetOperand(access->instr, 1), "");
        LLVMSetAlignment(load, argument_alignment(access->instr, 1));
        return LLVMBuildFreeze(builder, load, "");
    }
    LLVMTypeRef word = LLVMGetElementType(type);
    LLVMValueRef byte = LLVMBuildZExt(builder, LLVMGetOperand(access->instr, 1), word, "");
    LLVMValueRef fill = LLVMBuildMul(builder, byte, LLVMConstInt(word, 0x01010101, false), "");
    return LLVMBuildShuffleVector(
        builder,
        LLVMBuildInsertElement(builder, LLVMGetPoison(type), fill, LLVMConstNull(word), ""),
        LLVMGetPoison(type), LLVMConstNull(type), "");
}

static void replace_access(const Array *array, const Access *access) {
    Kernel *kernel = array->kernel;
    LLVMBuilderRef builder = build_before(kernel, access->instr);
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    LLVMTypeRef type = LLVMVectorType(word, access->words);
    LLVMValueRef start = LLVMConstInt(word, access->first, false);
    if (access->first != access->last)
        start = LLVMBuildLShr(builder, bridge_build_offset(builder, access->pointer),
                              LLVMConstInt(word, 2, false), "");
    LLVMValueRef written = written_words(array, access, type), loaded = LLVMGetPoison(type);
    for (uint32_t i = 0; i < access->words; i++) {
        LLVMValueRef lane = LLVMConstInt(word, i, false);
        LLVMValueRef old = access_word(
            array, LLVMBuildAdd(builder, start, lane, ""), access->first + i, access->last + i,
            written ? LLVMBuildExtractElement(builder, written, lane, "") : NULL);
        loaded = LLVMBuildInsertElement(builder, loaded, old, lane, "");
    }
    if (!written && LLVMIsAMemCpyInst(access->instr))
        LLVMSetAlignment(LLVMBuildStore(builder, loaded, LLVMGetOperand(access->instr, 0)),
                         argument_alignment(access->instr, 0));
    else if (!written)
        LLVMReplaceAllUsesWith(access->instr,
                               LLVMBuildBitCast(builder, loaded, LLVMTypeOf(access->instr), ""));
    LLVMInstructionEraseFromParent(access->instr);
}

// Poison would spread to the other words of an access, and LLVM's coalescer can crash on a vector
// that is indexed while a word of it is undefined.
static void clear_parts(const Array *array, LLVMValueRef before) {
    LLVMBuilderRef builder = build_before(array->kernel, before);
    foreach_item (part, array->parts)
        LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(part->slot)), part->slot);
}

static void promote(Array *array) {
    Kernel *kernel = array->kernel;
    LLVMTypeRef word = LLVMInt32TypeInContext(kernel->context);
    cut_into_parts(array);
    foreach_item (part, array->parts) {
        LLVMBuilderRef builder = build_before(kernel, array->alloca);
        LLVMTypeRef type = LLVMVectorType(word, vector_width(part->count + part->has_spare));
        part->slot = LLVMBuildAlloca(builder, type, "");
    }
    clear_parts(array, array->alloca);
    foreach_item (access, array->accesses)
        replace_access(array, access);
    foreach_item (marker, array->markers) {
        if (calls_intrinsic(*marker, "llvm.lifetime.start"))
            clear_parts(array, *marker);
        LLVMInstructionEraseFromParent(*marker);
    }
    foreach_item (part, array->parts)
        bridge_promote_alloca(kernel->analyses, part->slot);
}

// LLVM fails if it cannot allocate the widest vector at all.
static bool is_capped_too_low(const Kernel *kernel) {
    enum { GFX9_VGPRS = 256, NEEDED = MAX_VECTOR_WORDS + MIN_WORDS_SAVED };
    long vgprs = strtol(string_attribute(kernel, "amdgpu-num-vgpr"), NULL, 10);
    long waves = strtol(string_attribute(kernel, "amdgpu-waves-per-eu"), NULL, 10);
    return (vgprs > 0 && vgprs < NEEDED) ||
           (kernel->generation == 9 && waves > GFX9_VGPRS / NEEDED);
}

double promote_arrays(Kernel *kernel) {
    LIST(Array) arrays = {0};
    uint32_t total = 0;
    foreach_ir_instr (instr, kernel->nodes.items[0]->block) {
        if (!LLVMIsAAllocaInst(instr) || !LLVMIsAConstantInt(LLVMGetOperand(instr, 0)) ||
            LLVMConstIntGetZExtValue(LLVMGetOperand(instr, 0)) != 1)
            continue;
        Array array = {.kernel = kernel,
                       .alloca = instr,
                       .words = words_of(kernel, LLVMGetAllocatedType(instr))};
        if (total + array.words > MAX_ARRAY_WORDS || !find_accesses(&array, instr, 0) ||
            !array.indexed)
            continue;
        total += array.words;
        PUSH(kernel->arena, arrays, array);
    }
    // LLVM's code generator finds room for less.
    if (total < MIN_WORDS_SAVED || is_capped_too_low(kernel))
        return 0;
    foreach_item (array, arrays) {
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "PrivateArray", NULL,
               "a private array of {Bytes:d} bytes is held in VGPRs, in place of scratch memory",
               4 * (int)array->words);
        if (!kernel->dry_run)
            promote(array);
    }
    return total;
}
