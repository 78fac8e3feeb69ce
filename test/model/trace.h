// What can be seen of one run of a function from outside.
#ifndef SPILLWAY_MODEL_TRACE_H
#define SPILLWAY_MODEL_TRACE_H

#include "ir/ir.h"

enum { THREADS = 6, MEMORY_PARTS = 4, PART_CELLS = 4, ADDRESS_BITS = 1 << 14 };

// Up to four lanes, or a hash. A bit that is set in `poison` has no defined value.
typedef struct {
    uint64_t bits, poison;
} Data;

// Events keep their order within each stream: one for each part of memory, one for ordered
// instructions, and one for each reserved register.
enum { STREAM_ORDERED = MEMORY_PARTS, STREAM_FIRST_REGISTER };

typedef struct {
    const Instr *instr;
    uint32_t streams;
    Data inputs[THREADS]; // zero for an inactive thread
} Effect;

typedef struct {
    const char *fault; // why the run did not reach the function's end, or NULL
    uint32_t blocks_run;
    LIST(Effect) events;
    uint64_t memory[MEMORY_PARTS][PART_CELLS];
    uint64_t loaded[ADDRESS_BITS / 64]; // a bit for each hashed address
} Execution;

// Returns the first difference in words, or NULL. Where `expected` has poison, anything goes.
const char *compare_executions(Arena *arena, const Execution *expected, const Execution *actual);

#endif
