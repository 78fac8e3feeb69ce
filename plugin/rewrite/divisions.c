// The hardware cannot divide. LLVM multiplies with an approximate reciprocal, and corrects each
// quotient twice. Divisions that share a uniform divisor can afford the exact multiplier of
// Granlund and Montgomery, which the scalar unit makes once, and then need no correction.
#include "rewrite/rewrites.h"
#include "rewrite/tuning.h"

typedef struct {
    LLVMValueRef instr;
    bool is_natural; // its dividend is not negative
} Division;

typedef struct {
    LLVMValueRef value; // without a freeze
    LIST(Division) divisions;
    Node *home; // dominates them
    double runs;
    bool is_signed, is_natural, is_narrow;
    LLVMValueRef multiplier, shift, halving, sign;
} Divisor;

typedef LIST(Divisor *) DivisorList;

static LLVMValueRef widen(const Kernel *kernel, LLVMValueRef value, bool is_signed) {
    return LLVMBuildIntCast2(kernel->builder, value, LLVMInt64TypeInContext(kernel->context),
                             is_signed, "");
}

static LLVMValueRef wide_product(const Kernel *kernel, LLVMValueRef a, LLVMValueRef b,
                                 bool is_signed) {
    a = widen(kernel, a, is_signed);
    return build_binary(kernel, LLVMMul, a, widen(kernel, b, is_signed));
}

static LLVMValueRef word_at(const Kernel *kernel, LLVMValueRef wide, unsigned bit) {
    wide = build_binary(kernel, LLVMLShr, wide, LLVMConstInt(LLVMTypeOf(wide), bit, false));
    return LLVMBuildTrunc(kernel->builder, wide, LLVMInt32TypeInContext(kernel->context), "");
}

static LLVMValueRef high_product(const Kernel *kernel, LLVMValueRef a, LLVMValueRef b,
                                 bool is_signed) {
    return word_at(kernel, wide_product(kernel, a, b, is_signed), 32);
}

// Poison for zero.
static LLVMValueRef leading_zeros(Kernel *kernel, LLVMValueRef value) {
    return binary_intrinsic(kernel, "llvm.ctlz", value,
                            LLVMConstAllOnes(LLVMInt1TypeInContext(kernel->context)));
}

// Just under 2^63 / divisor, for one whose top bit is set. The margin of 2^-20 covers two roundings
// and the reciprocal's error.
static LLVMValueRef build_reciprocal(Kernel *kernel, LLVMValueRef divisor) {
    LLVMTypeRef real = LLVMFloatTypeInContext(kernel->context);
    LLVMValueRef value = LLVMBuildUIToFP(kernel->builder, divisor, real, "");
    value = build_intrinsic(kernel, "llvm.amdgcn.rcp", &real, 1, &value, 1);
    value = build_binary(kernel, LLVMFMul, value, LLVMConstReal(real, 0x1p63 - 0x1p43));
    return LLVMBuildFPToUI(kernel->builder, value, LLVMTypeOf(divisor), "");
}

// floor(2^32 * a / b) + 1, for a < b. The first estimate is short by under 2^13, and the second by
// at most one, which the sign of what is left then shows.
static LLVMValueRef build_fraction(Kernel *kernel, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef zeros = leading_zeros(kernel, b), one = constant_word(kernel, 1);
    a = build_binary(kernel, LLVMShl, a, zeros);
    b = build_binary(kernel, LLVMShl, b, zeros);
    LLVMValueRef reciprocal = build_reciprocal(kernel, b);
    LLVMValueRef first =
        build_binary(kernel, LLVMShl, high_product(kernel, a, reciprocal, false), one);
    LLVMValueRef left = widen(kernel, a, false);
    left = build_binary(kernel, LLVMShl, left, LLVMConstInt(LLVMTypeOf(left), 32, false));
    left = build_binary(kernel, LLVMSub, left, wide_product(kernel, first, b, false));
    LLVMValueRef second = high_product(kernel, word_at(kernel, left, 16), reciprocal, false);
    second = build_binary(kernel, LLVMAdd, with_constant(kernel, LLVMLShr, second, 15), one);
    left = build_binary(kernel, LLVMSub, left, wide_product(kernel, second, b, false));
    LLVMValueRef sum =
        build_binary(kernel, LLVMAdd, build_binary(kernel, LLVMAdd, first, second), one);
    return build_binary(kernel, LLVMAdd, sum, word_at(kernel, left, 32));
}

// For a divisor of zero this makes poison, which only a division by it would use.
static void build_multiplier(Kernel *kernel, Divisor *divisor) {
    LLVMValueRef magnitude = divisor->value, one = constant_word(kernel, 1);
    if (divisor->is_signed && !divisor->is_natural) {
        divisor->sign = with_constant(kernel, LLVMAShr, magnitude, 31);
        magnitude = build_binary(kernel, LLVMXor, magnitude, divisor->sign);
        magnitude = build_binary(kernel, LLVMSub, magnitude, divisor->sign);
    }
    LLVMValueRef below = build_binary(kernel, LLVMSub, magnitude, one);
    divisor->halving = binary_intrinsic(kernel, "llvm.umin", below, one);
    divisor->shift = leading_zeros(kernel, build_binary(kernel, LLVMOr, below, one));
    divisor->shift = with_constant(kernel, LLVMXor, divisor->shift, 31);
    // Half the least power of two that is not below the divisor, or 0 for a divisor of 1.
    LLVMValueRef numerator = build_binary(kernel, LLVMShl, divisor->halving, divisor->shift);
    if (!divisor->is_signed) {
        numerator = build_binary(kernel, LLVMShl, one, divisor->shift);
        numerator = build_binary(kernel, LLVMShl, numerator, divisor->halving);
        numerator = build_binary(kernel, LLVMSub, numerator, magnitude);
    }
    divisor->multiplier = build_fraction(kernel, numerator, magnitude);
}

static LLVMValueRef build_quotient(const Kernel *kernel, const Divisor *divisor,
                                   LLVMValueRef dividend, bool is_natural) {
    LLVMValueRef value = high_product(kernel, dividend, divisor->multiplier, divisor->is_signed);
    if (!divisor->is_signed) {
        LLVMValueRef rest = build_binary(kernel, LLVMSub, dividend, value);
        value = build_binary(kernel, LLVMAdd,
                             build_binary(kernel, LLVMLShr, rest, divisor->halving), value);
        return build_binary(kernel, LLVMLShr, value, divisor->shift);
    }
    value = build_binary(kernel, LLVMAShr, build_binary(kernel, LLVMAdd, value, dividend),
                         divisor->shift);
    if (!is_natural)
        value = build_binary(kernel, LLVMAdd, value, with_constant(kernel, LLVMLShr, dividend, 31));
    if (!divisor->sign)
        return value;
    return build_binary(kernel, LLVMSub, build_binary(kernel, LLVMXor, value, divisor->sign),
                        divisor->sign);
}

// A remainder is no wider than its divisor, so the low bits of the product are enough.
static LLVMValueRef build_remainder(Kernel *kernel, const Divisor *divisor, LLVMValueRef dividend,
                                    LLVMValueRef quotient) {
    if (!divisor->is_narrow)
        return build_binary(kernel, LLVMSub, dividend,
                            build_binary(kernel, LLVMMul, quotient, divisor->value));
    LLVMValueRef negated = LLVMBuildNeg(kernel->builder, divisor->value, "");
    LLVMValueRef value = binary_intrinsic(kernel, "llvm.amdgcn.mul.i24", quotient, negated);
    LLVMValueRef unused = constant_word(kernel, 32 - NARROW_BITS);
    value = build_binary(kernel, LLVMShl, build_binary(kernel, LLVMAdd, value, dividend), unused);
    return build_binary(kernel, LLVMAShr, value, unused);
}

// The optimiser writes a remainder as `dividend - quotient * divisor`. NULL if there is none.
static LLVMValueRef remainder_beside(LLVMValueRef division) {
    foreach_use_of (use, division) {
        LLVMValueRef product = LLVMGetUser(use), difference = only_user(product);
        if (opcode_of(product) == LLVMMul && opcode_of(difference) == LLVMSub &&
            LLVMGetOperand(product, LLVMGetOperand(product, 0) == division) ==
                LLVMGetOperand(division, 1) &&
            LLVMGetOperand(difference, 0) == LLVMGetOperand(division, 0))
            return difference;
    }
    return NULL;
}

static LLVMValueRef without_freeze(LLVMValueRef value) {
    return opcode_of(value) == LLVMFreeze ? LLVMGetOperand(value, 0) : value;
}

// What the branch to the block has compared is no poison, or that branch would be undefined.
static bool has_been_compared(const Node *node, LLVMValueRef value) {
    const Node *above = node->dominator;
    if (!above || !bridge_is_branch(above->terminator) || above->successors.count != 2)
        return false;
    LLVMValueRef test = LLVMGetCondition(above->terminator);
    return opcode_of(test) == LLVMICmp &&
           (LLVMGetOperand(test, 0) == value || LLVMGetOperand(test, 1) == value);
}

// The expansion reads it several times, and must find the same each time. A needless freeze would
// keep the loads that use the quotient from moving freely.
static LLVMValueRef defined_dividend(Kernel *kernel, LLVMValueRef division) {
    LLVMValueRef value = LLVMGetOperand(division, 0), source = without_freeze(value);
    if (bridge_may_be_undef(source))
        return value != source ? value : LLVMBuildFreeze(build_before(kernel, division), value, "");
    return has_been_compared(node_of(kernel, division), source) ? source : value;
}

static void expand(Kernel *kernel, const Divisor *divisor, Division division) {
    LLVMValueRef instr = division.instr;
    bool divides = opcode_of(instr) == LLVMSDiv || opcode_of(instr) == LLVMUDiv;
    LLVMValueRef remainder = divides ? remainder_beside(instr) : instr;
    LLVMValueRef dividend = defined_dividend(kernel, instr);
    build_before(kernel, instr);
    LLVMValueRef quotient = build_quotient(kernel, divisor, dividend, division.is_natural);
    if (remainder) {
        build_before(kernel, remainder);
        replace_instr(remainder, build_remainder(kernel, divisor, dividend, quotient));
    }
    if (divides)
        replace_instr(instr, quotient);
}

static void share_multiplier(Kernel *kernel, Divisor *divisor) {
    LLVMValueRef at = divisor->home->terminator, first = divisor->divisions.items->instr;
    LLVMValueRef value = without_freeze(LLVMGetOperand(first, 1));
    if (node_of(kernel, first) == divisor->home)
        at = opcode_of(value) && !LLVMIsAPHINode(value) && node_of(kernel, value) == divisor->home
                 ? LLVMGetNextInstruction(value)
                 : first_non_phi(divisor->home->block);
    divisor->value = LLVMBuildFreeze(build_before(kernel, at), value, "");
    build_multiplier(kernel, divisor);
    foreach_item (division, divisor->divisions)
        expand(kernel, divisor, *division);
}

static bool is_shareable(const Kernel *kernel, LLVMValueRef instr) {
    LLVMOpcode opcode = opcode_of(instr);
    return (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) &&
           is_word(instr) && !LLVMIsAConstant(without_freeze(LLVMGetOperand(instr, 1))) &&
           !bridge_is_uniform(kernel->analyses, instr) &&
           bridge_is_uniform(kernel->analyses, LLVMGetOperand(instr, 1));
}

static Node *common_dominator(const Kernel *kernel, Node *above, const Node *node) {
    while (!node_dominates(kernel, above, node))
        above = above->dominator;
    return above;
}

static DivisorList find_divisors(Kernel *kernel) {
    DivisorList divisors = {0};
    PointerMap known[2] = {0};
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block) {
            if (!is_shareable(kernel, instr))
                continue;
            bool is_signed = opcode_of(instr) == LLVMSDiv || opcode_of(instr) == LLVMSRem;
            LLVMValueRef value = without_freeze(LLVMGetOperand(instr, 1));
            Divisor *divisor = lookup(&known[is_signed], value);
            if (!divisor) {
                divisor = NEW(kernel->arena, Divisor, 1);
                *divisor = (Divisor){.value = value, .home = *node, .is_signed = is_signed};
                remember(kernel->arena, &known[is_signed], value, divisor);
                PUSH(kernel->arena, divisors, divisor);
            }
            bool is_natural =
                bridge_greatest_value(kernel->analyses, LLVMGetOperand(instr, 0)) <= INT32_MAX;
            PUSH(kernel->arena, divisor->divisions, (Division){instr, is_natural});
            divisor->home = common_dominator(kernel, divisor->home, *node);
            divisor->runs += (*node)->frequency;
        }
    }
    return divisors;
}

double share_divisors(Kernel *kernel) {
    DivisorList divisors = find_divisors(kernel), shared = {0};
    double promise = 0;
    foreach_item (item, divisors) {
        Divisor *divisor = *item;
        Node **home = &divisor->home;
        while ((*home)->loop && !is_defined_in_loop(kernel, divisor->value, (*home)->loop))
            *home = (*home)->loop->dominator;
        if (divisor->runs < MIN_DIVISIONS * (*home)->frequency)
            continue;
        uint64_t most = bridge_greatest_value(kernel->analyses, divisor->value);
        divisor->is_natural = most <= INT32_MAX;
        divisor->is_narrow = kernel->multiply_slots > 1 && most < 1U << (NARROW_BITS - 1);
        promise += divisor->runs * (CORRECTION_WORK + kernel->multiply_slots);
        PUSH(kernel->arena, shared, divisor);
        remark(kernel->remarks, REMARK_PASSED, REWRITE_PASS, "SharedDivisor",
               location_of(kernel, divisor->divisions.items->instr),
               "{Divisions:d} division(s) by one uniform divisor share an exact multiplier",
               (int)divisor->divisions.count);
    }
    for (uint32_t i = 0; !kernel->dry_run && i < shared.count; i++)
        share_multiplier(kernel, shared.items[i]);
    return promise;
}
