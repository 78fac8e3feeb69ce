// A hash table from pointers, or any other numbers but 0, to pointers.
#ifndef SPILLWAY_IR_POINTER_MAP_H
#define SPILLWAY_IR_POINTER_MAP_H

#include "ir/arena.h"

typedef struct {
    uint64_t key;
    void *value;
} MapEntry;

// A zeroed one is empty.
typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} PointerMap;

// For keys that are made of many numbers.
static inline uint64_t mix_hash(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

// NULL if the key is not there.
void *map_get(const PointerMap *map, uint64_t key);
void map_put(Arena *arena, PointerMap *map, uint64_t key, void *value);

#endif
