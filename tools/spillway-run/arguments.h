// The arguments of a call, from the command line or from a seed.
#ifndef SPILLWAY_RUN_ARGUMENTS_H
#define SPILLWAY_RUN_ARGUMENTS_H

#include "signature.h"

typedef struct {
    Type element;
    size_t count;
    char *memory;        // shared with the process that makes the call; NULL: there is no buffer
    const char *initial; // what it holds when a call starts
    bool described;      // on the command line
} Buffer;

typedef struct {
    Value value;
    Buffer buffer;
} Argument;

typedef struct {
    const char *const *words; // one for each of the first parameters
    unsigned count;
    bool seeded; // parameters without a word may take values from the seed
    uint64_t seed;
} ArgumentSource;

// One for each parameter. Ends the tool if a word does not suit its parameter.
Argument *make_arguments(Arena *arena, const Signature *signature, const ArgumentSource *source);

// Zeroed, and shared with child processes. An access well outside it faults.
void *map_shared(size_t bytes);

static inline size_t buffer_bytes(const Buffer *buffer) {
    return buffer->count * type_bytes(buffer->element);
}

// `contents` is the buffer's memory or a copy of it.
Value buffer_element(const Buffer *buffer, const char *contents, size_t index);

#endif
