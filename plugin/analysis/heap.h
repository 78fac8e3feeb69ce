// A priority queue of numbers. The lowest key comes out first, and the higher number on a tie.
#ifndef SPILLWAY_ANALYSIS_HEAP_H
#define SPILLWAY_ANALYSIS_HEAP_H

#include "ir/ir.h"

typedef struct {
    uint64_t key;
    uint32_t id;
} HeapEntry;

typedef LIST(HeapEntry) Heap;

static inline bool heap_precedes(HeapEntry a, HeapEntry b) {
    return a.key != b.key ? a.key < b.key : a.id > b.id;
}

static inline void heap_push(Arena *arena, Heap *heap, uint64_t key, uint32_t id) {
    HeapEntry entry = {key, id};
    uint32_t at = heap->count;
    PUSH(arena, *heap, entry);
    for (; at && heap_precedes(entry, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
}

// NO_ID if it is empty.
static inline uint32_t heap_pop(Heap *heap) {
    if (!heap->count)
        return NO_ID;
    HeapEntry *items = heap->items, last = items[--heap->count];
    uint32_t first = items[0].id, at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap_precedes(items[child + 1], items[child]);
        if (!heap_precedes(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

#endif
