// Memory that is freed all at once, and growable lists that live in it.
#ifndef SPILLWAY_IR_ARENA_H
#define SPILLWAY_IR_ARENA_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
    ArenaChunk *current;
    ArenaChunk *spare; // released chunks, kept because fresh pages are slow to touch
    size_t used;       // bytes taken from `current`
} Arena;

typedef struct {
    ArenaChunk *chunk;
    size_t used;
} ArenaMark;

// Returns zeroed memory, never NULL: like LLVM, it aborts when the system has none left.
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments);

// Releasing a mark takes back everything that was allocated after it.
ArenaMark arena_mark(const Arena *arena);
void arena_release(Arena *arena, ArenaMark mark);
void arena_free(Arena *arena);

#define NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define DUPLICATE(arena, Type, items, count)                                                       \
    ((Type *)arena_copy(arena, (const void *)(items), count, sizeof(Type)))

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

typedef LIST(uint32_t) IdList;

void *arena_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t size);

// Appends to a LIST. The items may move.
#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        if ((list).count >= (list).capacity)                                                       \
            (list).items = (__typeof__((list).items))arena_grow(                                   \
                arena, (const void *)(list).items, (list).count, &(list).capacity,                 \
                sizeof(__typeof__(*(list).items)));                                                \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

#define foreach_item(item, list)                                                                   \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         (item) && (item) < (list).items + (list).count; (item)++)

// Checked only in test builds: the plugin must not end its host's process.
#ifdef SPILLWAY_ASSERTIONS
#define ASSERT(condition) ((condition) ? (void)0 : assertion_failed(#condition, __FILE__, __LINE__))
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif
__attribute__((noreturn)) void assertion_failed(const char *condition, const char *file, int line);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
