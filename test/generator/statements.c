#include "generator/statements.h"

enum {
    GPU = 1,        // the host has nothing like it
    CONVERGENT = 2, // all work-items of the group must reach it
    KERNEL = 4      // not in a callee
};

typedef struct {
    unsigned weight, needs;
    void (*simple)(Builder *b);
    void (*nested)(Builder *b, unsigned instructions);
} Statement;

static const Statement table[] = {
    {150, 0, update, NULL},
    {25, CONVERGENT, update_uniform, NULL},
    {3, 0, index_vector, NULL},
    {4, GPU, scaled_dot_products, NULL},
    {4, 0, bounds_checks, NULL},
    {4, 0, constant_products, NULL},
    {5, 0, spread_bits, NULL},
    {3, 0, byte_vector, NULL},
    {4, CONVERGENT, shared_divisions, NULL},
    {40, 0, NULL, bitwise_network},
    {25, 0, use_input, NULL},
    {25, 0, use_own_memory, NULL},
    {20, 0, use_private_array, NULL},
    {8, GPU | CONVERGENT | KERNEL, exchange, NULL},
    {10, GPU | CONVERGENT | KERNEL, outer_product, NULL},
    {5, GPU | KERNEL, use_buffer, NULL},
    {14, 0, NULL, guarded_copies},
    {16, GPU | CONVERGENT | KERNEL, NULL, tile_loop},
    {4, 0, atomic_update, NULL},
    {15, 0, call, NULL},
    {14, GPU, cross_lanes, NULL},
    {10, GPU, whole_wave, NULL},
    {6, GPU, inline_asm, NULL},
    {90, GPU | KERNEL, NULL, write_mode},
    {45, 0, NULL, branch},
    {45, 0, NULL, loop},
    {25, GPU | CONVERGENT | KERNEL, NULL, loads_in_asm},
    {15, 0, NULL, load_across_branch},
    {60, 0, NULL, waiting_values},
    {15, 0, NULL, late_consumers},
    {25, GPU | CONVERGENT | KERNEL, NULL, late_products},
    {8, 0, NULL, half_invariant_records},
    {30, 0, NULL, uniform_choices},
    {10, 0, NULL, uniform_floats},
    {20, 0, NULL, row_addresses},
    {20, CONVERGENT | KERNEL, NULL, accumulators},
    {8, GPU, NULL, scheduled_by_hand},
    {15, 0, NULL, loads_among_stores},
};

enum { MAX_DEPTH = 4, LEAST_TO_NEST = 25 };

static unsigned weight_here(const Builder *b, const Statement *statement, unsigned instructions) {
    unsigned missing = b->module->portable * GPU | b->divergent * CONVERGENT | !b->kernel * KERNEL;
    if (statement->needs & missing)
        return 0;
    if (!statement->nested)
        return statement->weight;
    return b->depth < MAX_DEPTH && instructions >= LEAST_TO_NEST ? statement->weight : 0;
}

void statements(Builder *b, unsigned instructions) {
    b->depth++;
    for (unsigned end = b->instructions + instructions; b->instructions < end;) {
        unsigned left = end - b->instructions, total = 0;
        for (unsigned i = 0; i < COUNT(table); i++)
            total += weight_here(b, &table[i], left);
        const Statement *chosen = table;
        for (unsigned draw = below(&b->random, total); draw >= weight_here(b, chosen, left);
             chosen++)
            draw -= weight_here(b, chosen, left);
        if (chosen->nested)
            chosen->nested(b, between(&b->random, left / 3, left * 2 / 3));
        else
            chosen->simple(b);
    }
    b->depth--;
}
