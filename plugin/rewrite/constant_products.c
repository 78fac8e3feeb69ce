// Where a product of 32 bits is slow, one with a simple constant is quicker as two shifts and a
// sum, or as a copy of one byte to all four. Byte-wise arithmetic is full of them.
#include "rewrite/rewrites.h"

enum { EACH_BYTE = 0x01010101, SHIFTS_WORK = 2 };

// The constant as (1 << high) + (1 << low), or as their difference.
typedef struct {
    LLVMOpcode opcode; // 0 if it is neither
    uint32_t high, low;
} Powers;

static Powers as_two_powers(uint32_t constant) {
    uint32_t lowest = constant & -constant;
    if (constant == lowest)
        return (Powers){0};
    uint32_t low = (uint32_t)__builtin_ctz(constant);
    if (__builtin_popcount(constant - lowest) == 1)
        return (Powers){LLVMAdd, (uint32_t)__builtin_ctz(constant - lowest), low};
    if (__builtin_popcount(constant + lowest) == 1)
        return (Powers){LLVMSub, (uint32_t)__builtin_ctz(constant + lowest), low};
    return (Powers){0};
}

static bool is_slow_product(const Kernel *kernel, LLVMValueRef instr) {
    if (opcode_of(instr) != LLVMMul || !is_word(instr) ||
        !LLVMIsAConstantInt(LLVMGetOperand(instr, 1)))
        return false;
    LLVMValueRef factor = LLVMGetOperand(instr, 0);
    uint32_t constant = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(instr, 1));
    if (constant == EACH_BYTE ? bridge_greatest_value(kernel->analyses, factor) > UINT8_MAX
                              : !as_two_powers(constant).opcode)
        return false;
    // With a factor of 25 bits as a signed number, LLVM may still find it narrow without a sign.
    unsigned bits = bridge_significant_bits(kernel->analyses, factor);
    bool narrow =
        bits <= NARROW_BITS || (bits == NARROW_BITS + 1 &&
                                !(bridge_greatest_value(kernel->analyses, factor) >> NARROW_BITS));
    return (constant >> NARROW_BITS || !narrow) && !bridge_is_uniform(kernel->analyses, instr);
}

static LLVMValueRef build_product(Kernel *kernel, LLVMValueRef factor, uint32_t constant) {
    if (constant == EACH_BYTE)
        return build_intrinsic(kernel, "llvm.amdgcn.perm", NULL, 0,
                               (LLVMValueRef[]){factor, factor, constant_word(kernel, 0)}, 3);
    Powers powers = as_two_powers(constant);
    LLVMValueRef high = build_binary(kernel, LLVMShl, factor, constant_word(kernel, powers.high));
    LLVMValueRef low = build_binary(kernel, LLVMShl, factor, constant_word(kernel, powers.low));
    return build_binary(kernel, powers.opcode, high, low);
}

double shift_products(Kernel *kernel) {
    ValueList products = {0};
    double runs = 0;
    for (uint32_t i = 0; kernel->multiply_slots > SHIFTS_WORK && i < kernel->nodes.count; i++) {
        foreach_ir_instr (instr, kernel->nodes.items[i]->block) {
            if (!is_slow_product(kernel, instr))
                continue;
            PUSH(kernel->arena, products, instr);
            runs += kernel->nodes.items[i]->frequency;
        }
    }
    if (products.count)
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "ConstantProducts",
               location_of(kernel, products.items[0]),
               "made {Products:d} product(s) with a constant by shifting or copying",
               (int)products.count);
    for (uint32_t i = 0; !kernel->dry_run && i < products.count; i++) {
        LLVMValueRef product = products.items[i];
        uint32_t constant = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(product, 1));
        build_before(kernel, product);
        replace_instr(product, build_product(kernel, LLVMGetOperand(product, 0), constant));
    }
    return runs * (kernel->multiply_slots - SHIFTS_WORK);
}
