// Code as the engine takes it: timings and the words that each instruction reads and writes. The
// machine IR, LLVM's final code and a disassembly are all brought to this form.
#ifndef SPILLWAY_COST_TRACE_H
#define SPILLWAY_COST_TRACE_H

#include "cost/timing.h"

// Words of registers, numbered as the maker of the trace likes, from 0 and without large gaps.
typedef struct {
    uint32_t first;
    uint16_t count;
    bool def;
} Words;

typedef struct {
    Timing timing;
    uint32_t first_operand;
    const struct Phase *callee; // of a call, as in Instr
} Event;

typedef struct {
    uint32_t first, end;
} EventRange;

typedef struct {
    Arena *arena;
    // Its blocks, edges, frequencies and trip counts are read, and no instruction. Where nothing is
    // known of frequencies, all are 1.
    const Function *graph;
    EventRange *blocks;
    LIST(Event) events;
    LIST(Words) operands;
    uint32_t word_count;
} Trace;

Trace trace_new(Arena *arena, const Function *graph);
// A block's instructions are added one after another.
void trace_instr(Trace *trace, uint32_t block, Timing timing);
// These add to the last instruction.
void trace_operand(Trace *trace, Words words);
void trace_callee(Trace *trace, const struct Phase *callee);

#endif
