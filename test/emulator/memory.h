// Global memory. Each buffer lies alone in a slot of 2^40 addresses. Its contents follow from a
// seed, and only the pages that are touched exist, so a buffer can be as large as its slot.
#ifndef SPILLWAY_EMULATOR_MEMORY_H
#define SPILLWAY_EMULATOR_MEMORY_H

#include "emulator/stop.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SLOT_BITS = 40, SLOTS = 256, PAGE_BYTES = 256 };

// The first buffer is the code object. Slot 0 stays empty, to catch null pointers.
#define IMAGE_ADDRESS (1ull << SLOT_BITS)

typedef enum {
    FILL_FLOATS,
    FILL_SMALL_INTEGERS,
    FILL_BITS,
    FILL_SMALL_LONGS,
    FILL_TINY_INTEGERS,
    FILL_COUNT
} Fill;

typedef struct {
    uint64_t start, end, writable_start;
    uint64_t origin;         // what the kernel is given
    const uint8_t *contents; // from `start` on; without them, `fill` and `seed` decide
    Fill fill;
    uint64_t seed;
} Buffer;

typedef struct Page Page;

typedef struct {
    Stop *stop;
    Buffer buffers[SLOTS];
    uint32_t buffer_count;
    Page **pages, *last_page; // a hash table
    size_t page_count, capacity;
} Memory;

// Both return the address. A size of 0 gives the whole slot, with the address in its middle.
uint64_t add_seeded_buffer(Memory *memory, uint64_t size, Fill fill, uint64_t seed);
uint64_t add_given_buffer(Memory *memory, const void *contents, uint64_t size,
                          uint64_t writable_offset);

void access_memory(Memory *memory, uint64_t address, void *data, size_t size, bool write);

// A hash of the words that differ from how they started. `listing` gets them too, if not NULL.
uint64_t digest_changes(const Memory *memory, uint64_t *changed_words, FILE *listing);

void free_memory(Memory *memory);

// A word that is a moderate number as a float, as two halves, and as the top of a double.
static inline uint32_t moderate_floats(uint64_t hash) {
    return 0x3f003800 | (hash & 0x80ff87ff);
}

void fill_with_garbage(void *data, size_t size, uint64_t seed);

#endif
