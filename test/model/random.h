// Seeded random numbers and hashes that are the same on every machine.
#ifndef SPILLWAY_MODEL_RANDOM_H
#define SPILLWAY_MODEL_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
    return hash ^ hash >> 32;
}

typedef struct {
    uint64_t seed, draws;
} Random;

static inline uint32_t below(Random *random, uint32_t limit) {
    return (uint32_t)((mix(mix(0, random->seed), random->draws++) >> 32) * limit >> 32);
}

static inline uint32_t between(Random *random, uint32_t least, uint32_t most) {
    return least + below(random, most - least + 1);
}

static inline bool chance(Random *random, uint32_t percent) {
    return below(random, 100) < percent;
}

#endif
