#include "generator/statements.h"

#include <string.h>

static Value source(Builder *b, Type type, bool uniform) {
    return chance(&b->random, 20) ? constant(b, type) : operand(b, type, uniform);
}

Value condition(Builder *b, bool uniform) {
    static const char *const of_integers[] = {"slt", "ugt", "sge", "ule"};
    static const char *const of_floats[] = {"olt", "uge", "ogt", "ule", "one"};
    static const Type compared[] = {I32, I32, I32, I64, I16, F32, F16, F64};
    Type type =
        compared[below(&b->random, uniform || chance(&b->random, 70) ? 4 : COUNT(compared))];
    Value left = operand(b, type, uniform);
    if (type == I32 && chance(&b->random, 50)) {
        left = binary(b, "xor", left, uniform ? b->counter : named(I32, "%%item"));
        left = with_constant(b, "and", left, 1 << below(&b->random, 7));
        return emit(b, I1, "icmp eq i32 %s, 0", left.text);
    }
    Value right = source(b, type, uniform);
    if (types[type].floating)
        return emit(b, I1, "fcmp %s %s %s, %s", PICK(b, of_floats), type_of(left), left.text,
                    right.text);
    return emit(b, I1, "icmp %s %s %s, %s", PICK(b, of_integers), type_of(left), left.text,
                right.text);
}

static Value integer_term(Builder *b, Value x, bool uniform) {
    static const char *const plain[] = {"add", "sub", "mul", "and", "or", "xor"};
    static const char *const shifts[] = {"shl", "lshr", "ashr"};
    static const char *const divisions[] = {"udiv", "urem", "sdiv", "srem"};
    static const char *const pairs[] = {"smin",     "smax",     "umin",     "umax",
                                        "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"};
    static const char *const singles[] = {"ctpop", "bswap", "bitreverse"};
    static const char *const flagged[] = {"ctlz", "cttz", "abs"};
    unsigned bits = types[x.type].bits, kind = below(&b->random, 40);
    if (kind < 6)
        return x;
    if (kind < 12) {
        const char *shift = PICK(b, shifts);
        return with_constant(b, shift, x, between(&b->random, 1, bits - 1));
    }
    if (kind < 14)
        return with_constant(b, "and", with_constant(b, "lshr", x, 8 * below(&b->random, bits / 8)),
                             255);
    if (kind < 15)
        return intrinsic(b, PICK(b, singles), 1, &x);
    if (kind < 16)
        return intrinsic(b, PICK(b, flagged), 2, (Value[]){x, named(I1, "false")});
    Value y = source(b, x.type, uniform);
    if (kind < 28)
        return binary(b, PICK(b, plain), x, y);
    if (kind < 31)
        return binary(b, PICK(b, shifts), x, with_constant(b, "and", y, bits - 1));
    if (kind < 34)
        return intrinsic(b, PICK(b, pairs), 2, (Value[]){x, y});
    if (kind < 36)
        return intrinsic(b, "fshr", 3, (Value[]){x, y, source(b, x.type, uniform)});
    if (kind < 37 && x.type == I32)
        return binary(b, PICK(b, divisions), x,
                      with_constant(b, "or", with_constant(b, "lshr", y, 9), 1));
    return choose(b, condition(b, uniform), x, y);
}

static Value float_term(Builder *b, Value x, bool uniform) {
    static const char *const plain[] = {"fadd", "fsub", "fmul"};
    static const char *const singles[] = {"fabs", "floor", "ceil", "trunc", "rint"};
    static const char *const pairs[] = {"minnum", "maxnum"};
    unsigned kind = below(&b->random, 40);
    if (kind < 12)
        return x;
    if (kind < 14)
        return emit(b, x.type, "fneg %s %s", type_of(x), x.text);
    if (kind < 18)
        return intrinsic(b, PICK(b, singles), 1, &x);
    if (kind < 19 && x.type == F32) {
        x = intrinsic(b, "fabs", 1, &x);
        return intrinsic(b, "sqrt", 1, &x);
    }
    if (kind < 21) {
        Type other = types[x.type].elements == 2 ? V2F32 + V2F16 - x.type
                     : chance(&b->random, 50)    ? F16
                                                 : I32;
        return convert(b, operand(b, other, uniform), x.type);
    }
    Value y = source(b, x.type, uniform);
    if (kind < 31)
        return binary(b, PICK(b, plain), x, y);
    if (kind < 34)
        return intrinsic(b, PICK(b, pairs), 2, (Value[]){x, y});
    if (kind < 35 && (x.type == F32 || x.type == F64))
        return binary(b, "fdiv", x, with_constant(b, "fadd", intrinsic(b, "fabs", 1, &y), 1));
    if (kind < 38 && types[x.type].elements == 2)
        return emit(b, x.type, "shufflevector %s %s, %s %s, <2 x i32> <i32 1, i32 %u>", type_of(x),
                    x.text, type_of(x), y.text, below(&b->random, 4));
    return choose(b, condition(b, uniform), x, y);
}

// The old value always counts, so that an error in it lasts to the end.
Value expression(Builder *b, Value old, bool uniform) {
    Value x = operand(b, old.type, uniform);
    return combine(b, old, (types[old.type].floating ? float_term : integer_term)(b, x, uniform));
}

void update(Builder *b) {
    unsigned variable = writable_variable(b);
    assign(b, variable, expression(b, b->state.values[variable], false));
}

void update_uniform(Builder *b) {
    unsigned variable = below(&b->random, __builtin_popcountll(b->uniform));
    if (b->writable >> variable & 1)
        assign(b, variable, expression(b, b->state.values[variable], true));
}

// Registers under an index: a uniform one goes through m0, a divergent one through a loop.
void index_vector(Builder *b) {
    if (b->min_waves ||
        (b->vgpr_limit && b->vgpr_limit < 48)) // stock LLVM would run out of registers
        return;
    Value vector = named(OTHER, "splat (i32 7)");
    for (unsigned i = 0; i < 4; i++) {
        Value element = operand(b, I32, false), index = named(I32, "%u", 5 * i);
        if (i == 3)
            index = with_constant(b, "and", operand(b, I32, true), 15);
        vector = emit(b, OTHER, "insertelement <16 x i32> %s, i32 %s, i32 %s", vector.text,
                      element.text, index.text);
    }
    Value index = with_constant(b, "and", operand(b, I32, chance(&b->random, 70)), 15);
    consume(b, emit(b, I32, "extractelement <16 x i32> %s, i32 %s", vector.text, index.text));
}

// A signed number of that many bits.
static Value narrow(Builder *b, unsigned bits) {
    return with_constant(b, "ashr", operand(b, I32, false), 32 - bits);
}

// The factors of the product fall on either side of 24 bits.
void scaled_dot_products(Builder *b) {
    const Target *target = b->module->target;
    if (!strcmp(target->processor, "gfx1010"))
        return;
    Value sum = narrow(b, between(&b->random, 20, 25));
    for (unsigned terms = between(&b->random, 1, 4); terms; terms--) {
        Value x = operand(b, I32, false), y = operand(b, I32, false);
        sum = target->generation >= 11
                  ? emit(b, I32,
                         "call i32 @llvm.amdgcn.sudot4(i1 true, i32 %s, i1 false, i32 %s, i32 %s, "
                         "i1 false)",
                         x.text, y.text, sum.text)
                  : emit(b, I32, "call i32 @llvm.amdgcn.sdot4(i32 %s, i32 %s, i32 %s, i1 false)",
                         x.text, y.text, sum.text);
    }
    if (chance(&b->random, 30))
        sum = binary(b, "sub", sum, narrow(b, 22));
    consume(b, binary(b, "mul", sum, narrow(b, between(&b->random, 22, 25))));
}

// Offsets from one index, against a limit that is near it or anywhere.
void bounds_checks(Builder *b) {
    static const char *const predicates[][4] = {{"slt", "sle", "sgt", "sge"},
                                                {"ult", "ule", "ugt", "uge"}};
    static const char *const sums[] = {"or disjoint", "add nsw", "add nuw", "add"};
    Value index = with_constant(b, "and", operand(b, I32, false), -64);
    Value near = binary(b, "add", index, narrow(b, 7));
    Value limit = choose(b, condition(b, false), near, operand(b, I32, false));
    Value passed = named(I32, "0");
    const char *sum = PICK(b, sums);
    unsigned signedness = below(&b->random, 2);
    for (unsigned checks = between(&b->random, 4, 6); checks; checks--) {
        Value sides[] = {limit, with_constant(b, sum, index, between(&b->random, 1, 63))};
        unsigned left = below(&b->random, 2);
        Value holds = emit(b, I1, "icmp %s i32 %s, %s", PICK(b, predicates[signedness]),
                           sides[left].text, sides[!left].text);
        passed = binary(b, "add", with_constant(b, "shl", passed, 1), cast(b, "zext", holds, I32));
    }
    consume(b, passed);
}

// Products with constants of every shape, and factors that may or may not be one byte.
void constant_products(Builder *b) {
    Value factor = with_constant(b, "lshr", operand(b, I32, false), below(&b->random, 26));
    uint32_t high = 1U << below(&b->random, 32), low = 1U << below(&b->random, 8);
    uint32_t constants[] = {high + low, high - low, low - high, 0x01010101};
    consume(b, with_constant(b, "mul", factor, (int32_t)PICK(b, constants)));
    factor = with_constant(b, "lshr", operand(b, I32, false), between(&b->random, 23, 25));
    consume(b, with_constant(b, "mul", factor, 0x01010101));
}

// Fields of one word move to new places. Some lie so close that their copies would overlap.
void spread_bits(Builder *b) {
    Value source = binary(b, "xor", operand(b, I32, false), named(I32, "%%item"));
    Value result = with_constant(b, "and", operand(b, I32, false), 0x0f0f0f0f);
    int width = (int)between(&b->random, 1, 2), from = (int)below(&b->random, 24);
    int to = (int)below(&b->random, 6), stride = (int)between(&b->random, 3, 8);
    for (unsigned terms = between(&b->random, 3, 4); terms; terms--, from += width, to += stride) {
        const char *shift = to < from ? "lshr" : "shl";
        uint32_t field = (1U << width) - 1;
        int distance = to < from ? from - to : to - from;
        Value term = source;
        if (chance(&b->random, 30))
            term = with_constant(b, shift, with_constant(b, "and", term, (int32_t)(field << from)),
                                 distance);
        else
            term = with_constant(b, "and", with_constant(b, shift, term, distance),
                                 (int32_t)(field << to));
        result = binary(b, "or", result, term);
    }
    consume(b, result);
}

// Two bytes of a word, as the vectoriser gathers them.
void byte_vector(Builder *b) {
    Value word = binary(b, "xor", operand(b, I32, false), named(I32, "%%item"));
    Value pair = cast(b, "bitcast", word, V2I16);
    unsigned first = below(&b->random, 2), second = below(&b->random, 2);
    pair =
        emit(b, V2I16, "shufflevector <2 x i16> %s, <2 x i16> poison, <2 x i32> <i32 %u, i32 %u>",
             pair.text, first, second);
    first = 8 * below(&b->random, 2), second = chance(&b->random, 80) ? 8 : below(&b->random, 16);
    pair = emit(b, V2I16, "lshr <2 x i16> %s, <i16 %u, i16 %u>", pair.text, first, second);
    pair = emit(b, OTHER, "trunc <2 x i16> %s to <2 x i8>", pair.text);
    consume(b, emit(b, V2F32, "%s <2 x i8> %s to <2 x float>",
                    chance(&b->random, 50) ? "sitofp" : "uitofp", pair.text));
}

// Divisors of any width and near powers of two, and dividends on either side of their multiples.
void shared_divisions(Builder *b) {
    static const char *const opcodes[][2] = {{"udiv", "urem"}, {"sdiv", "srem"}};
    unsigned is_signed = below(&b->random, 2);
    Value divisor = binary(b, "mul", operand(b, I32, true), named(I32, "%%n"));
    divisor =
        with_constant(b, chance(&b->random, 50) ? "ashr" : "lshr", divisor, below(&b->random, 32));
    if (chance(&b->random, 30))
        divisor = with_constant(b, "add",
                                with_constant(b, "shl", named(I32, "%%n"), below(&b->random, 32)),
                                (int)below(&b->random, 3) - 1);
    Value traps = emit(b, I1, "icmp ult i32 %s, 2", with_constant(b, "add", divisor, 1).text);
    divisor = choose(b, traps, named(I32, "1"), divisor);
    for (unsigned count = between(&b->random, 4, 6); count; count--) {
        Value dividend = binary(b, "xor", operand(b, I32, false), named(I32, "%%item"));
        if (chance(&b->random, 50))
            dividend = with_constant(
                b, "sub", binary(b, "mul", narrow(b, between(&b->random, 2, 20)), divisor),
                below(&b->random, 2));
        if (chance(&b->random, 30))
            dividend = with_constant(b, "lshr", dividend, 1);
        unsigned remainder = chance(&b->random, 30);
        Value result = binary(b, opcodes[is_signed][remainder], dividend, divisor);
        consume(b, result);
        if (!remainder && chance(&b->random, 50))
            consume(b, binary(b, "sub", dividend, binary(b, "mul", result, divisor)));
    }
}

// Random operations on the last few values, so that they share sources as a hash's rounds do.
void bitwise_network(Builder *b, unsigned instructions) {
    static const char *const opcodes[] = {"and", "or", "xor", "xor"};
    Type type = below(&b->random, 2) ? I64 : I32;
    Value recent[4];
    for (unsigned i = 0; i < COUNT(recent); i++)
        recent[i] = operand(b, type, false);
    for (unsigned end = b->instructions + instructions / 2; b->instructions < end;) {
        Value result = PICK(b, recent);
        for (unsigned steps = between(&b->random, 2, 4); steps; steps--) {
            const char *opcode = PICK(b, opcodes);
            result = binary(b, opcode, result, PICK(b, recent));
            if (!below(&b->random, 5))
                result = with_constant(b, "xor", result, -1);
        }
        Value *next = &PICK(b, recent);
        *next = below(&b->random, 4) ? binary(b, "add", *next, result) : result;
    }
    for (unsigned i = 0; i < COUNT(recent); i++)
        consume(b, recent[i]);
}
