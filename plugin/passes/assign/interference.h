// Which places of a register file are taken at each time. A place is a register, or half of one.
#ifndef SPILLWAY_PASSES_ASSIGN_INTERFERENCE_H
#define SPILLWAY_PASSES_ASSIGN_INTERFERENCE_H

#include "ir/ir.h"

// There are more places than registers, to see by how much an attempt misses.
enum { SPARE_REGS = 32, MOST_PLACES = 2 * (REGS_IN_FILE + SPARE_REGS) };

typedef struct {
    uint64_t bits[MOST_PLACES / 64];
} Places;

// Whole spans of time are summed up, so that a long live range costs little more than a short one.
typedef struct {
    int words;                       // of each set of places
    uint64_t *at;                    // by time, but for what `throughout` has
    uint64_t *throughout, *sometime; // by span
} Interference;

Interference interference_new(Arena *arena, uint32_t times, int places);
// Times run from `begin` up to, not including, `end`. Two places must be those of one register.
void take_place(Interference *interference, int place, int count, uint32_t begin, uint32_t end);
// The places that are taken at any of those times.
Places find_taken(const Interference *interference, uint32_t begin, uint32_t end);
// Adds each place p for which p + shift is taken. `shift` is below 64.
void add_shifted(Places *places, const Places *taken, int shift);

static inline bool has_place(const Places *places, int place) {
    return places->bits[place / 64] >> place % 64 & 1;
}

#endif
