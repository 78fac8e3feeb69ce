// Appends instructions to a random function, and knows which values may be read where it stands.
#ifndef SPILLWAY_MODEL_BUILDER_H
#define SPILLWAY_MODEL_BUILDER_H

#include "ir/ir.h"
#include "random.h"

typedef enum { VECTOR, SCALAR, MASK } Sort;

// Defined in all its lanes, for every thread that is active wherever it is in scope.
typedef struct {
    Operand whole;
    Lanes unread;
    Sort sort;
    bool variable;   // may be written again
    bool everywhere; // the inactive threads have it too
} Value;

typedef struct {
    Function *function;
    Random random;
    uint32_t block;
    double frequency;
    LIST(Value) scope;
    int divergence; // how many constructs around this point may have switched threads off
    int depth, loops;
    int budget; // instructions still wanted
    bool has_agprs;
    Operand exec, scc, vcc, m0, mode, vgpr0, sgpr0;
} Builder;

typedef struct {
    uint32_t flags;
    Unit unit;
} Kind;

#define SALU ((Kind){INSTR_REPEATABLE, UNIT_SALU})
#define VALU ((Kind){INSTR_REPEATABLE | INSTR_PER_THREAD, UNIT_VALU})
#define BRANCH ((Kind){INSTR_WALL | INSTR_TERMINATOR, UNIT_SALU})

#define EMIT(builder, kind, name, ...)                                                             \
    emit(builder, kind, name, (Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})))
Instr *emit(Builder *builder, Kind kind, const char *name, const Operand *operands, size_t count);
void emit_copy(Builder *builder, Operand def, Operand use);
// Ands a condition with exec, or with a copy of it.
void emit_masking_and(Builder *builder, Operand result, Operand exec, Operand condition);
void emit_undefined(Builder *builder, Operand value);
void emit_immediate(Builder *builder, Operand value, uint64_t number);
// Makes values observable. Unlike a store, it may be given undefined ones.
void emit_export(Builder *builder, Operand value);

static inline Operand with(Operand operand, unsigned flags) {
    operand.flags |= flags;
    return operand;
}

static inline Operand def(Operand operand) {
    return with(operand, OPERAND_DEF);
}

// The first definition of a register that is built in parts.
static inline Operand first_def(Operand operand) {
    return with(operand, OPERAND_DEF | OPERAND_UNDEF);
}

static inline Operand words_of(Operand operand, unsigned first, unsigned count) {
    operand.lanes = lanes_of_words(count) << (__builtin_ctzll(operand.lanes) + 2 * first);
    return operand;
}

static inline Operand half_of(Operand word, unsigned half) {
    word.lanes = (Lanes)1 << (__builtin_ctzll(word.lanes) + half);
    return word;
}

// A new register, not in scope yet. A mask has two words.
Operand fresh(Builder *builder, Sort sort, unsigned words);
void publish(Builder *builder, Sort sort, Operand whole);
void publish_variable(Builder *builder, Sort sort, Operand whole);

// Some words of a value in scope, which is made on the spot if there is none.
Operand pick(Builder *builder, Sort sort, unsigned words);
// A random value in scope that passes the test, or NULL. It is valid until the next publish.
Value *find_value(Builder *builder, bool (*test)(const Value *value));

// Takes the values from position `mark` on out of scope, after using most of the unread ones.
void close_scope(Builder *builder, uint32_t mark);

#endif
