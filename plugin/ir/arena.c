#include "ir/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The sanitizer builds define this, so that overruns inside a chunk are seen too.
#ifdef SPILLWAY_POISON_ARENA
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = alignof(max_align_t) };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    alignas(ALIGNMENT) char bytes[];
};

static ArenaChunk *take_chunk(Arena *arena, size_t bytes) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= bytes) {
            *link = chunk->next;
            return chunk;
        }
    }
    // Powers of two, so that a released chunk fits the next request of about its size.
    size_t size = CHUNK_BYTES;
    while (size < bytes)
        size *= 2;
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        abort();
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

static void *take_bytes(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        abort();
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->current || arena->current->size - arena->used < padded) {
        ArenaChunk *chunk = take_chunk(arena, padded);
        chunk->next = arena->current;
        arena->current = chunk;
        arena->used = 0;
    }
    char *memory = arena->current->bytes + arena->used;
    arena->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    return memset(take_bytes(arena, count, size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = take_bytes(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t size) {
    *capacity = MAX(4, 2 * count);
    void *grown = take_bytes(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = NEW(arena, char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t bytes = (size_t)MAX(length, 0) + 1;
    char *text = NEW(arena, char, bytes);
    (void)vsnprintf(text, bytes, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->current, arena->used};
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->current != mark.chunk) {
        ArenaChunk *chunk = arena->current;
        arena->current = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
    arena->used = mark.used;
    if (mark.chunk)
        ASAN_POISON_MEMORY_REGION(mark.chunk->bytes + mark.used, mark.chunk->size - mark.used);
}

void arena_free(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
}
