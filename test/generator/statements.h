// The statements of generated kernels. None makes a race or an undefined value.
//
// Every function has these values:
//
//   %item          the work-item in its group      %in, %table  memory that nothing writes
//   %id            the work-item in the launch     %io          memory to read and write
//   %n             a uniform number, 2 to 5        %out         memory that is only written
//   %row           the work-item's bytes of %io    %array       a private array, if it has one
#ifndef SPILLWAY_GENERATOR_STATEMENTS_H
#define SPILLWAY_GENERATOR_STATEMENTS_H

#include "generator/builder.h"

// A launch has at most ITEMS work-items. Each owns a row in the first half of %io and %out, and a
// column in the second.
enum { ITEMS = 512, ROW_BYTES = 1024, BUFFER_BYTES = 2 * ITEMS * ROW_BYTES, LDS_WORDS_EACH = 8 };
enum { DYNAMIC_LDS_WORDS = 256 * LDS_WORDS_EACH };

typedef enum { FLAT, GLOBAL, LOCAL = 3, CONSTANT, PRIVATE } Space;

// Emits statements until about this many instructions are spent.
void statements(Builder *b, unsigned instructions);

// arithmetic.c
Value expression(Builder *b, Value old, bool uniform);
Value condition(Builder *b, bool uniform);
void update(Builder *b);
void update_uniform(Builder *b);
void index_vector(Builder *b);
void scaled_dot_products(Builder *b);
void bounds_checks(Builder *b);
void constant_products(Builder *b);
void spread_bits(Builder *b);
void byte_vector(Builder *b);
void shared_divisions(Builder *b);
void bitwise_network(Builder *b, unsigned instructions);

// control.c
typedef struct {
    void (*emit)(Builder *b, void *context);
    void *context;
} Body;

// `otherwise` may be empty.
void emit_if(Builder *b, Value test, bool uniform, Body then, Body otherwise);
// The loop may write the variables in `carried`.
void emit_loop(Builder *b, uint64_t carried, bool uniform, Body body);
// Statements for about `*instructions`.
Body plain_body(unsigned *instructions);
uint64_t some_variables(Builder *b, unsigned percent);
void branch(Builder *b, unsigned instructions);
void loop(Builder *b, unsigned instructions);
void load_across_branch(Builder *b, unsigned instructions);

// memory.c
Value address(Builder *b, const char *base, Space space, Value offset);
// Of a type for which any bits will do, and converted to `type`.
Value load(Builder *b, Type type, Space space, Value pointer, const char *metadata);
void store(Builder *b, Space space, Value pointer, Value value);
// From %in or %table, at an offset that is a multiple of 16 and below BUFFER_BYTES / 2.
Value load_input(Builder *b, Type type, Value offset);
Value input_offset(Builder *b, bool uniform);
void store_result(Builder *b, Value value);
void use_input(Builder *b);
void use_own_memory(Builder *b);
void use_private_array(Builder *b);
void use_buffer(Builder *b);
void atomic_update(Builder *b);
void call(Builder *b);

// tiles.c
void exchange(Builder *b);
void outer_product(Builder *b);
void guarded_copies(Builder *b, unsigned instructions);
void tile_loop(Builder *b, unsigned instructions);

// hardware.c
void barrier(Builder *b);
void cross_lanes(Builder *b);
void whole_wave(Builder *b);
void inline_asm(Builder *b);
void write_mode(Builder *b, unsigned instructions);
void fill_scalar_registers(Builder *b, unsigned instructions);
void loads_in_asm(Builder *b, unsigned instructions);

// pressure.c: the shapes that Spillway's transformations look for
void waiting_values(Builder *b, unsigned instructions);
void late_consumers(Builder *b, unsigned instructions);
void late_products(Builder *b, unsigned instructions);
void half_invariant_records(Builder *b, unsigned instructions);
void uniform_choices(Builder *b, unsigned instructions);
void uniform_floats(Builder *b, unsigned instructions);
void row_addresses(Builder *b, unsigned instructions);
void accumulators(Builder *b, unsigned instructions);
void scheduled_by_hand(Builder *b, unsigned instructions);
void loads_among_stores(Builder *b, unsigned instructions);

#endif
