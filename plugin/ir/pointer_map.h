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

// NULL if the key is not there.
void *map_get(const PointerMap *map, uint64_t key);
void map_put(Arena *arena, PointerMap *map, uint64_t key, void *value);

#endif
