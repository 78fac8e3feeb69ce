#include "ir/pointer_map.h"

static MapEntry *entry_for(const PointerMap *map, uint64_t key) {
    uint32_t mask = map->capacity - 1, at = (uint32_t)(key * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

void *map_get(const PointerMap *map, uint64_t key) {
    return map->capacity ? entry_for(map, key)->value : NULL;
}

void map_put(Arena *arena, PointerMap *map, uint64_t key, void *value) {
    ASSERT(key);
    if (2 * map->count >= map->capacity) {
        PointerMap old = *map;
        map->capacity = MAX(2 * old.capacity, 16);
        map->entries = NEW(arena, MapEntry, map->capacity);
        for (uint32_t at = 0; at < old.capacity; at++) {
            if (old.entries[at].key)
                *entry_for(map, old.entries[at].key) = old.entries[at];
        }
    }
    MapEntry *entry = entry_for(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}
