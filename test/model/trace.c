#include "trace.h"

#include <string.h>

static const Effect *next_in_stream(const Execution *trace, uint32_t stream, uint32_t *position) {
    while (*position < trace->events.count) {
        const Effect *event = &trace->events.items[(*position)++];
        if (event->streams & stream)
            return event;
    }
    return NULL;
}

static bool refines(Data expected, Data actual) {
    return !(((expected.bits ^ actual.bits) | actual.poison) & ~expected.poison);
}

static const char *describe(Arena *arena, const Effect *event) {
    return event ? arena_format(arena, "%s (instruction %u)", event->instr->name,
                                event->instr->origin)
                 : "nothing";
}

static const char *compare_stream(Arena *arena, const Execution *expected, const Execution *actual,
                                  uint32_t stream) {
    for (uint32_t expected_at = 0, actual_at = 0;;) {
        const Effect *want = next_in_stream(expected, stream, &expected_at);
        const Effect *got = next_in_stream(actual, stream, &actual_at);
        if (!want && !got)
            return NULL;
        if (!want || !got || strcmp(want->instr->name, got->instr->name) != 0)
            return arena_format(arena, "%s happens in place of %s", describe(arena, got),
                                describe(arena, want));
        for (int thread = 0; thread < THREADS; thread++) {
            if (!refines(want->inputs[thread], got->inputs[thread]))
                return arena_format(arena, "%s has %s inputs in thread %d", describe(arena, got),
                                    got->inputs[thread].poison ? "undefined" : "other", thread);
        }
    }
}

static uint32_t streams_of(const Execution *trace) {
    uint32_t streams = 0;
    foreach_item (event, trace->events)
        streams |= event->streams;
    return streams;
}

const char *compare_executions(Arena *arena, const Execution *expected, const Execution *actual) {
    if (actual->fault)
        return actual->fault;
    for (uint32_t left = streams_of(expected) | streams_of(actual); left; left &= left - 1) {
        const char *difference = compare_stream(arena, expected, actual, left & -left);
        if (difference)
            return difference;
    }
    if (memcmp(expected->memory, actual->memory, sizeof actual->memory) != 0)
        return "memory differs at the end";
    for (size_t i = 0; i < COUNT_OF(actual->loaded); i++) {
        if (actual->loaded[i] & ~expected->loaded[i])
            return "it loads from an address that the original never touched";
    }
    return NULL;
}
