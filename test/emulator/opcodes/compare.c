// Comparisons, scalar and vector. A condition is the set of outcomes for which it holds.
#include "emulator/alu.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

#define OUTCOME(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : (a) > (b) ? GREATER : UNORDERED)
#define HOLDS(a, b) result->u[lane] = (in->opcode->parameter & OUTCOME(a, b)) != 0

DEFINE_COMPUTE(compare_floats, HOLDS(x, y))
DEFINE_COMPUTE(compare_signed, HOLDS(sa, sb))
DEFINE_COMPUTE(compare_unsigned, HOLDS(a, b))

static void compare(Wave *wave, const Instruction *in, Lanes *result, const Lanes *sources,
                    unsigned count) {
    Kind kind = in->operands[1].type.kind;
    Compute *compute = kind == FLOATING ? compare_floats
                       : kind == SIGNED ? compare_signed
                                        : compare_unsigned;
    compute(wave, in, result, sources, count);
}

#define COMPARE(condition, outcomes)                                                               \
    ALU("[sv]_cmp_" condition "_??? v_cmpx_" condition "_???", "mtt", compare, .flags = SETS_SCC,  \
        .parameter = (outcomes));                                                                  \
    ALU("s_cmpk_" condition "_???", "mtt", compare, .flags = SETS_SCC | SIMM16,                    \
        .parameter = (outcomes))

COMPARE("f", 0);
COMPARE("lt", LESS);
COMPARE("eq", EQUAL);
COMPARE("le", LESS | EQUAL);
COMPARE("gt", GREATER);
COMPARE("lg", LESS | GREATER);
COMPARE("ne", LESS | GREATER);
COMPARE("ge", GREATER | EQUAL);
COMPARE("o", ~UNORDERED);
COMPARE("u", UNORDERED);
COMPARE("nge", LESS | UNORDERED);
COMPARE("nlg", EQUAL | UNORDERED);
COMPARE("ngt", ~GREATER);
COMPARE("nle", GREATER | UNORDERED);
COMPARE("neq", ~EQUAL);
COMPARE("nlt", ~LESS);
COMPARE("t", ~0);
COMPARE("tru", ~0);

INT("v_cmp_class_f?? v_cmpx_class_f??", "mTu", b >> float_class(a, bits) & 1);
