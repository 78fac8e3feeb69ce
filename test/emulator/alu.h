// Arithmetic, scalar and vector. An entry of the table is one expression, and alu.c does the rest:
// types, modifiers, halves, SDWA, DPP, packed forms and dual issue.
//
// `types` has a letter for the result, then one for each source:
//
//   t  the last type in the name        u, i  32-bit integers    h, f, d  floats
//   r  the type before that             U, I  64-bit integers    m        a lane mask
//   T  the bits of t                    w, s  16-bit integers
//
// The expression sees the sources as the integers a, b, c, e, extended to 64 bits; as the signed
// integers sa, sb, sc; or as the doubles x, y, z. `bits` is the width of t.
#ifndef SPILLWAY_EMULATOR_ALU_H
#define SPILLWAY_EMULATOR_ALU_H

#include "emulator/wave.h"

void prepare_alu(Instruction *in, const Processor *processor);
void run_alu(Wave *wave, const Instruction *in);

// Gives an operand its type, and a constant its encoding.
void assign_type(Instruction *in, Operand *operand, char letter);

#define UNUSED __attribute__((unused))

#define DEFINE_COMPUTE(name, statement)                                                            \
    static void name(UNUSED Wave *wave, const Instruction *in, Lanes *restrict result,             \
                     const Lanes *restrict sources, unsigned count) {                              \
        UNUSED const unsigned bits = in->bits;                                                     \
        for (unsigned lane = 0; lane < count; lane++) {                                            \
            UNUSED const uint64_t a = sources[0].u[lane], b = sources[1].u[lane],                  \
                                  c = sources[2].u[lane], e = sources[3].u[lane];                  \
            UNUSED const int64_t sa = (int64_t)a, sb = (int64_t)b, sc = (int64_t)c;                \
            UNUSED const double x = sources[0].f[lane], y = sources[1].f[lane],                    \
                                z = sources[2].f[lane];                                            \
            statement;                                                                             \
        }                                                                                          \
    }

// An entry for a function that several share.
#define ALU(names, letters, function, ...)                                                         \
    OPCODE(names, .run = run_alu, .prepare = prepare_alu, .types = letters, .compute = function,   \
           __VA_ARGS__)

#define NUMBERED_ALU(number, ...) DEFINE_ALU(number, __VA_ARGS__)
#define DEFINE_ALU(number, names, letters, statement, ...)                                         \
    DEFINE_COMPUTE(compute##number, statement)                                                     \
    ALU(names, letters, compute##number, __VA_ARGS__)

// Entries whose result is an integer or a float. Fields of Opcode may follow.
#define INT(names, letters, expression, ...)                                                       \
    NUMBERED_ALU(__COUNTER__, names, letters, result->u[lane] = (expression), __VA_ARGS__)
#define FLOAT(names, letters, expression, ...)                                                     \
    NUMBERED_ALU(__COUNTER__, names, letters, result->f[lane] = (expression), __VA_ARGS__)

#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

static inline int64_t saturate(int64_t value, int64_t least, int64_t most) {
    return value < least ? least : value > most ? most : value;
}

static inline uint64_t pack_halves(uint64_t low, uint64_t high) {
    return (low & 0xffff) | high << 16;
}

static inline uint64_t extract_field(uint64_t value, unsigned first, unsigned width, bool sign) {
    uint64_t field = sign ? (uint64_t)((int64_t)value >> first) : value >> first;
    return sign && width ? (uint64_t)sign_extend(field, LEAST(width, 64)) : field & low_bits(width);
}

#endif
