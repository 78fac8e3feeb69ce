// Writes LLVM IR as text. A function's state is a set of variables, each with its current value.
#ifndef SPILLWAY_GENERATOR_BUILDER_H
#define SPILLWAY_GENERATOR_BUILDER_H

#include "model/random.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(b, array) ((array)[below(&(b)->random, COUNT(array))])

// A variable can have those ahead of I1.
typedef enum { I32, I64, I16, V2I16, F32, F64, F16, V2F32, V2F16, V4F32, I1, OTHER } Type;

typedef struct {
    const char *name, *element;
    unsigned bits, elements; // `bits` of each element
    bool floating;
} TypeInfo;

extern const TypeInfo types[];

typedef struct {
    Type type;
    char text[72];
} Value;

typedef struct {
    const char *processor, *features;
    int generation;
    unsigned wave_size;
    bool matrices;
} Target;

// What all kernels of a module share.
typedef struct {
    const Target *target;
    bool portable; // only what the host can run too
    bool host;     // write the twin for the host
    bool debug_info, short_branches;
    bool dynamic_lds;  // its kernels have that in place of their own, if it is enough
    unsigned metadata; // the next free number
} Module;

enum { MAX_VARIABLES = 64, MAX_SGPR_LIMIT = 48 };

typedef struct {
    Value values[MAX_VARIABLES];
} State;

typedef struct {
    Module *module;
    Random random;
    FILE *out;
    unsigned seed, scope; // the kernel's seed, and the function's debug info
    unsigned names, block, instructions;

    State state;
    unsigned variable_count;
    unsigned hidden_variables; // behind the others: loops carry them, but nothing picks them
    uint64_t uniform;          // the variables that are the same in all work-items of a group
    uint64_t writable;         // those that the enclosing loops carry
    bool divergent;            // some work-items of the group may not be here
    unsigned loop_depth, depth;
    Value counter; // of the innermost loop

    // What the function has to work with.
    bool kernel, mode_writes, whole_wave, capped_in_vain;
    unsigned group_size, callees, private_words;
    unsigned vgpr_limit, sgpr_limit, min_waves; // 0 if there is none
    unsigned stores;                            // to %out, each of which has a place of its own
} Builder;

#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

Value emit(Builder *b, Type type, const char *format, ...) FORMAT(3);
void emit_void(Builder *b, const char *format, ...) FORMAT(2);
Value named(Type type, const char *format, ...) FORMAT(2);

static inline const char *type_of(Value value) {
    return types[value.type].name;
}

unsigned new_block(Builder *b);
void start_block(Builder *b, unsigned block);

Value binary(Builder *b, const char *opcode, Value left, Value right);
Value with_constant(Builder *b, const char *opcode, Value left, int64_t right);
Value cast(Builder *b, const char *opcode, Value value, Type type);
Value intrinsic(Builder *b, const char *name, unsigned count, const Value *arguments);
Value choose(Builder *b, Value condition, Value one, Value other);

Value constant(Builder *b, Type type);
// Keeps as many bits as it can. Floats come out moderate, and the sign of a zero or the payload of
// a NaN, which are the compiler's choice, never show in an integer.
Value convert(Builder *b, Value value, Type type);
// Depends on all bits of both. It has the type of the first.
Value combine(Builder *b, Value into, Value value);

// The value of some variable, converted if none has the type.
Value operand(Builder *b, Type type, bool uniform);
// A variable that may be written here, and is not uniform.
unsigned writable_variable(Builder *b);
void assign(Builder *b, unsigned variable, Value value);
// Combines the value into some variable, so that it shows in the kernel's results.
void consume(Builder *b, Value value);

#endif
