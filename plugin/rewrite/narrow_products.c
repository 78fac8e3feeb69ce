// Multiplies in 24 bits where the factors fit, which is four times as quick on most processors.
// LLVM does so too, but does not know that a dot product of bytes is small.
#include "rewrite/rewrites.h"

enum { BYTE_PRODUCT = 255 * 255 };

// The greatest magnitude of an i32, or of any element of a vector of them.
typedef int64_t Bound;
#define UNBOUNDED ((Bound)1 << 31)

static const struct {
    const char *prefix;
    int products;
    unsigned addend; // the argument
} dot_products[] = {
    {"llvm.amdgcn.sdot4", 4, 2},
    {"llvm.amdgcn.udot4", 4, 2},
    {"llvm.amdgcn.sudot4", 4, 4},
    {"llvm.amdgcn.sdot8", 1, 2}, // eight products of nibbles are less than one of bytes
    {"llvm.amdgcn.udot8", 1, 2},
    {"llvm.amdgcn.sudot8", 1, 4},
    {"llvm.amdgcn.wmma.i32.16x16x16.iu", 16, 4},
    {"llvm.amdgcn.wmma.i32.16x16x32.iu4", 1, 4},
    {"llvm.amdgcn.mfma.i32.16x16x16i8", 16, 2},
    {"llvm.amdgcn.mfma.i32.32x32x8i8", 8, 2},
};

typedef struct {
    Kernel *kernel;
    PointerMap bounds; // of the instructions so far, if they depend on a dot product
} Narrower;

static bool holds_words(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 32;
}

static Bound operand_bound(const Narrower *narrower, LLVMValueRef instr, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(instr, index);
    const Bound *known = lookup(&narrower->bounds, value);
    if (known)
        return *known;
    if (LLVMIsPoison(value))
        return 0;
    return (Bound)1 << (bridge_significant_bits(narrower->kernel->analyses, value) - 1);
}

static bool follows_dot_product(const Narrower *narrower, LLVMValueRef instr) {
    for (int i = 0; i < LLVMGetNumOperands(instr); i++) {
        if (lookup(&narrower->bounds, LLVMGetOperand(instr, (unsigned)i)))
            return true;
    }
    return false;
}

static Bound bound_of(const Narrower *narrower, LLVMValueRef instr) {
    for (size_t i = 0; LLVMIsAIntrinsicInst(instr) && i < COUNT_OF(dot_products); i++) {
        if (calls_intrinsic(instr, dot_products[i].prefix))
            return (Bound)dot_products[i].products * BYTE_PRODUCT +
                   operand_bound(narrower, instr, dot_products[i].addend);
    }
    if (!follows_dot_product(narrower, instr))
        return UNBOUNDED;
    switch (opcode_of(instr)) {
    case LLVMExtractElement:
    case LLVMAShr:
    case LLVMSDiv:
        return operand_bound(narrower, instr, 0);
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return MAX(operand_bound(narrower, instr, 0), operand_bound(narrower, instr, 1));
    case LLVMSelect:
        return MAX(operand_bound(narrower, instr, 1), operand_bound(narrower, instr, 2));
    case LLVMAdd:
    case LLVMSub:
        return operand_bound(narrower, instr, 0) + operand_bound(narrower, instr, 1);
    case LLVMMul:
        return operand_bound(narrower, instr, 0) * operand_bound(narrower, instr, 1);
    default:
        return UNBOUNDED;
    }
}

static bool is_narrow(const Narrower *narrower, LLVMValueRef instr, unsigned index) {
    LLVMValueRef factor = LLVMGetOperand(instr, index);
    const Bound *known = lookup(&narrower->bounds, factor);
    return (known && *known < 1 << (NARROW_BITS - 1)) ||
           bridge_significant_bits(narrower->kernel->analyses, factor) <= NARROW_BITS;
}

static bool can_narrow(const Narrower *narrower, LLVMValueRef instr) {
    return opcode_of(instr) == LLVMMul &&
           LLVMGetTypeKind(LLVMTypeOf(instr)) != LLVMVectorTypeKind &&
           follows_dot_product(narrower, instr) && is_narrow(narrower, instr, 0) &&
           is_narrow(narrower, instr, 1) && !bridge_is_uniform(narrower->kernel->analyses, instr);
}

double narrow_products(Kernel *kernel) {
    Narrower narrower = {.kernel = kernel};
    ValueList products = {0};
    double runs = 0;
    for (uint32_t i = 0; kernel->multiply_slots > 1 && i < kernel->nodes.count; i++) {
        foreach_ir_instr (instr, kernel->nodes.items[i]->block) {
            if (!holds_words(instr))
                continue;
            if (can_narrow(&narrower, instr)) {
                PUSH(kernel->arena, products, instr);
                runs += kernel->nodes.items[i]->frequency;
            }
            Bound bound = bound_of(&narrower, instr);
            if (bound < UNBOUNDED)
                remember(kernel->arena, &narrower.bounds, instr,
                         DUPLICATE(kernel->arena, Bound, &bound, 1));
        }
    }
    if (products.count)
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "NarrowProducts",
               location_of(kernel, products.items[0]),
               "made {Products:d} product(s) in 24 bits, since their dot products are small",
               (int)products.count);
    for (uint32_t i = 0; !kernel->dry_run && i < products.count; i++) {
        LLVMValueRef product = products.items[i];
        LLVMValueRef factors[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1)};
        build_before(kernel, product);
        replace_instr(product,
                      binary_intrinsic(kernel, "llvm.amdgcn.mul.i24", factors[0], factors[1]));
    }
    return runs * (kernel->multiply_slots - 1);
}
