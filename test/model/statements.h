// Short runs of instructions without control flow, in the shapes that LLVM gives them.
#ifndef SPILLWAY_MODEL_STATEMENTS_H
#define SPILLWAY_MODEL_STATEMENTS_H

#include "builder.h"

// In arithmetic.c.
void add_arithmetic(Builder *builder);
void add_invariant(Builder *builder); // what LLVM would hoist out of a loop
void add_variable(Builder *builder);
void add_assignment(Builder *builder);
Operand add_compare(Builder *builder);
// Sets the active threads' bits of `mask` to those of `bits`, and keeps the others.
void merge_mask(Builder *builder, Operand mask, Operand bits);

// In effects.c.
void add_effect(Builder *builder);
void add_invariant_load(Builder *builder);
Operand add_vector_load(Builder *builder, unsigned words); // not published

typedef struct {
    void (*add)(Builder *builder);
    uint32_t weight;
} Choice;

static inline void add_one_of(Builder *builder, const Choice *choices, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += choices[i].weight;
    uint32_t draw = below(&builder->random, total);
    while (draw >= choices->weight)
        draw -= choices++->weight;
    choices->add(builder);
}

#endif
