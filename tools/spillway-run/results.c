#include "results.h"

#include <stdio.h>
#include <string.h>

// Only buffers keep their addresses from one call to the next.
static const char *format_pointer(Arena *arena, const Call *call, Value address) {
    for (unsigned i = 0; i < call->signature.count; i++) {
        const Buffer *buffer = &call->arguments[i].buffer;
        size_t offset = address - (uintptr_t)buffer->memory;
        if (buffer->memory && offset <= buffer_bytes(buffer))
            return arena_format(arena, "argument %u + %zu bytes", i + 1, offset);
    }
    return address ? "a pointer outside the buffers" : "null";
}

// Equal results give equal texts, and others do not.
static const char *format_result(Arena *arena, const Call *call, Value value) {
    Type type = call->signature.result;
    if (type.kind == TYPE_VOID)
        return "nothing";
    return type.kind == TYPE_POINTER ? format_pointer(arena, call, value)
                                     : format_value(arena, type, value);
}

const char *describe_ending(Arena *arena, const Call *call, const Outcome *outcome) {
    if (outcome->ending == CALL_RETURNED)
        return arena_format(arena, "returned %s", format_result(arena, call, outcome->result));
    if (outcome->ending == CALL_EXITED)
        return arena_format(arena, "exited with status %d", outcome->code);
    if (outcome->ending == CALL_CRASHED)
        return arena_format(arena, "crashed (%s)", strsignal(outcome->code));
    return arena_format(arena, "timed out after %g s", outcome->seconds);
}

static void print_buffer(Arena *arena, const Buffer *buffer, const char *contents) {
    for (size_t i = 0; i < buffer->count; i++) {
        ArenaMark mark = arena_mark(arena);
        printf(" %s", format_value(arena, buffer->element, buffer_element(buffer, contents, i)));
        arena_release(arena, mark);
    }
    printf("\n");
}

void print_outcome(Arena *arena, const Call *call, const Outcome *outcome) {
    (void)fwrite(outcome->output, 1, outcome->output_size, stdout);
    if (outcome->output_size && outcome->output[outcome->output_size - 1] != '\n')
        printf("\n");
    if (outcome->ending != CALL_RETURNED)
        return;
    if (call->signature.result.kind != TYPE_VOID)
        printf("%s\n", format_result(arena, call, outcome->result));
    for (unsigned i = 0; i < call->signature.count; i++) {
        if (call->arguments[i].buffer.described) {
            printf("argument %u:", i + 1);
            print_buffer(arena, &call->arguments[i].buffer, outcome->buffers[i]);
        }
    }
}

static const char *contrast(Arena *arena, const char *subject, const char *stock,
                            const char *changed) {
    return arena_format(arena, "%s %s without Spillway, but %s with it", subject, stock, changed);
}

// The line that holds byte `offset`, cut to that byte's surroundings.
static const char *quote_output(Arena *arena, const Outcome *outcome, size_t line_start,
                                size_t offset) {
    enum { REACH = 60 };
    if (line_start == outcome->output_size)
        return "missing";
    size_t start = offset - MIN(offset - line_start, REACH);
    size_t length = MIN(outcome->output_size, offset + REACH) - start;
    const char *text = outcome->output + start, *line_end = memchr(text, '\n', length);
    return arena_format(arena, "'%.*s'", (int)(line_end ? (size_t)(line_end - text) : length),
                        text);
}

static const char *output_difference(Arena *arena, const Outcome *stock, const Outcome *changed) {
    size_t common = MIN(stock->output_size, changed->output_size);
    size_t offset = 0, line = 1, line_start = 0;
    for (; offset < common && stock->output[offset] == changed->output[offset]; offset++) {
        if (stock->output[offset] == '\n') {
            line++;
            line_start = offset + 1;
        }
    }
    if (offset == stock->output_size && offset == changed->output_size)
        return NULL;
    return contrast(arena, arena_format(arena, "line %zu of the output is", line),
                    quote_output(arena, stock, line_start, offset),
                    quote_output(arena, changed, line_start, offset));
}

static const char *buffer_difference(Arena *arena, const Call *call, unsigned argument,
                                     const Outcome *stock, const Outcome *changed) {
    const Buffer *buffer = &call->arguments[argument].buffer;
    for (size_t i = 0; i < buffer->count; i++) {
        Value a = buffer_element(buffer, stock->buffers[argument], i);
        Value b = buffer_element(buffer, changed->buffers[argument], i);
        if (!same_value(buffer->element, a, b))
            return contrast(
                arena, arena_format(arena, "element %zu of argument %u is", i, argument + 1),
                format_value(arena, buffer->element, a), format_value(arena, buffer->element, b));
    }
    return NULL;
}

const char *first_difference(Arena *arena, const Call *call, const Outcome *stock,
                             const Outcome *changed) {
    const char *stock_ending = describe_ending(arena, call, stock);
    const char *changed_ending = describe_ending(arena, call, changed);
    if (strcmp(stock_ending, changed_ending) != 0)
        return contrast(arena, arena_format(arena, "'%s'", call->signature.name), stock_ending,
                        changed_ending);
    const char *difference = output_difference(arena, stock, changed);
    for (unsigned i = 0; !difference && i < call->signature.count; i++)
        difference = buffer_difference(arena, call, i, stock, changed);
    return difference;
}
