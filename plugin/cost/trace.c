#include "cost/trace.h"

Trace trace_new(Arena *arena, const Function *graph) {
    return (Trace){arena, graph, .blocks = NEW(arena, EventRange, graph->blocks.count)};
}

void trace_instr(Trace *trace, uint32_t block, Timing timing) {
    EventRange *range = &trace->blocks[block];
    if (range->first == range->end)
        range->first = range->end = trace->events.count;
    ASSERT(range->end == trace->events.count);
    range->end++;
    PUSH(trace->arena, trace->events, (Event){timing, trace->operands.count, NULL});
}

void trace_operand(Trace *trace, Words words) {
    trace->word_count = MAX(trace->word_count, words.first + words.count);
    PUSH(trace->arena, trace->operands, words);
}

void trace_callee(Trace *trace, const struct Phase *callee) {
    trace->events.items[trace->events.count - 1].callee = callee;
}
