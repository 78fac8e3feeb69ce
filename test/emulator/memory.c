#include "emulator/memory.h"

#include "model/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_WORDS = PAGE_BYTES / 4, MAX_PAGES = 1 << 21 };

struct Page {
    uint64_t address;
    bool written;
    uint32_t words[PAGE_WORDS];
};

static Buffer *next_buffer(Memory *memory, uint64_t *slot_start) {
    if (++memory->buffer_count == SLOTS)
        stop_run(memory->stop, UNSUPPORTED, "more than %d buffers", SLOTS - 1);
    *slot_start = (uint64_t)memory->buffer_count << SLOT_BITS;
    return &memory->buffers[memory->buffer_count];
}

uint64_t add_seeded_buffer(Memory *memory, uint64_t size, Fill fill, uint64_t seed) {
    uint64_t slot;
    Buffer *buffer = next_buffer(memory, &slot);
    // Just below a multiple of 4 GiB, so that an address computed without its carry goes wrong.
    uint64_t origin = slot + (1ull << (SLOT_BITS - 1)) - 1024;
    uint64_t start = size ? origin : slot, end = size ? origin + size : slot + (1ull << SLOT_BITS);
    *buffer = (Buffer){start, end, start, origin, NULL, fill, seed};
    return origin;
}

uint64_t add_given_buffer(Memory *memory, const void *contents, uint64_t size,
                          uint64_t writable_offset) {
    uint64_t start;
    Buffer *buffer = next_buffer(memory, &start);
    uint64_t writable_start = start + (writable_offset < size ? writable_offset : size);
    *buffer = (Buffer){start, start + size, writable_start, writable_start, contents, 0, 0};
    return start;
}

static void first_contents(const Buffer *buffer, uint64_t address, uint32_t *words) {
    if (buffer->contents) {
        uint64_t left = buffer->end - address;
        memset(words, 0, PAGE_BYTES);
        memcpy(words, buffer->contents + (address - buffer->start),
               left < PAGE_BYTES ? left : PAGE_BYTES);
        return;
    }
    for (unsigned i = 0; i < PAGE_WORDS; i++) {
        uint64_t hash = mix(buffer->seed, address - buffer->origin + 4 * i);
        const uint32_t choices[FILL_COUNT] = {moderate_floats(hash), hash % 24, hash,
                                              i % 2 ? 0 : hash % 24, 1 + hash % 2};
        words[i] = choices[buffer->fill];
    }
}

static Page **table_entry(const Memory *memory, uint64_t address) {
    size_t at = mix(0, address) & (memory->capacity - 1);
    while (memory->pages[at] && memory->pages[at]->address != address)
        at = (at + 1) & (memory->capacity - 1);
    return &memory->pages[at];
}

static void grow_table(Memory *memory) {
    if (memory->page_count >= MAX_PAGES)
        stop_run(memory->stop, OVER_LIMIT, "more than %d MiB touched", MAX_PAGES / 4096);
    Page **old = memory->pages;
    size_t old_capacity = memory->capacity;
    memory->capacity = old_capacity ? 2 * old_capacity : 1024;
    memory->pages = allocate(memory->capacity, sizeof(Page *));
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i])
            *table_entry(memory, old[i]->address) = old[i];
    }
    free(old);
}

static Page *page_at(Memory *memory, uint64_t address) {
    if (memory->last_page && memory->last_page->address == address)
        return memory->last_page;
    if (2 * memory->page_count >= memory->capacity)
        grow_table(memory);
    Page **entry = table_entry(memory, address);
    if (!*entry) {
        *entry = allocate(1, sizeof(Page));
        (*entry)->address = address;
        first_contents(&memory->buffers[address >> SLOT_BITS], address, (*entry)->words);
        memory->page_count++;
    }
    return memory->last_page = *entry;
}

void access_memory(Memory *memory, uint64_t address, void *data, size_t size, bool write) {
    const Buffer *buffer = &memory->buffers[address >> SLOT_BITS & (SLOTS - 1)];
    if (address < buffer->start || address >= buffer->end || size > buffer->end - address)
        stop_run(memory->stop, FAULT, "address 0x%" PRIx64 " is outside the buffers", address);
    if (write && address < buffer->writable_start)
        stop_run(memory->stop, FAULT, "address 0x%" PRIx64 " is read-only", address);
    for (uint8_t *bytes = data; size;) {
        size_t offset = address % PAGE_BYTES;
        size_t part = size < PAGE_BYTES - offset ? size : PAGE_BYTES - offset;
        Page *page = page_at(memory, address - offset);
        uint8_t *place = (uint8_t *)page->words + offset;
        memcpy(write ? place : bytes, write ? bytes : place, part);
        page->written |= write;
        address += part, bytes += part, size -= part;
    }
}

uint64_t digest_changes(const Memory *memory, uint64_t *changed_words, FILE *listing) {
    uint64_t digest = 0;
    *changed_words = 0;
    for (size_t at = 0; at < memory->capacity; at++) {
        const Page *page = memory->pages[at];
        if (!page || !page->written)
            continue;
        unsigned slot = page->address >> SLOT_BITS;
        uint32_t first[PAGE_WORDS];
        first_contents(&memory->buffers[slot], page->address, first);
        for (unsigned i = 0; i < PAGE_WORDS; i++) {
            if (page->words[i] == first[i])
                continue;
            int64_t offset = page->address + 4 * i - memory->buffers[slot].origin;
            digest += mix(mix(slot, offset), page->words[i]);
            ++*changed_words;
            if (listing)
                fprintf(listing, "buffer %u at %08" PRId64 ": %08x\n", slot, offset,
                        page->words[i]);
        }
    }
    return digest;
}

void free_memory(Memory *memory) {
    for (size_t i = 0; i < memory->capacity; i++)
        free(memory->pages[i]);
    free(memory->pages);
}

void fill_with_garbage(void *data, size_t size, uint64_t seed) {
    uint32_t *words = data;
    for (size_t i = 0; i < size / 4; i++)
        words[i] = mix(seed, i);
}
