// The state of placing the live ranges of one register file.
#ifndef SPILLWAY_PASSES_ASSIGN_ASSIGNER_H
#define SPILLWAY_PASSES_ASSIGN_ASSIGNER_H

#include "analysis/live_ranges.h"
#include "passes/assign/interference.h"
#include "passes/assign/preferences.h"
#include "passes/pass.h"

typedef struct {
    uint64_t key; // the lowest is placed first
    uint32_t reg;
} Turn;

typedef struct {
    const Function *function;
    RegFile file;
    LiveRanges ranges;
    Preferences preferences;
    int split;        // places to a register: 2 if the function has 16-bit ones
    int limit, room;  // in places: the budget, and how far an attempt may look beyond it
    bool minds_banks; // costs room, so only while that allows
    bool spares_saved;
    LIST(Turn) turns;
    Interference interference;
    int *places; // by register; -1 if it has none
} Assigner;

static inline const Reg *reg_at(const Assigner *assigner, uint32_t reg) {
    return &assigner->function->regs.items[reg];
}

static inline int places_per_word(const Assigner *assigner, uint32_t reg) {
    return is_half(reg_at(assigner, reg)) ? 1 : assigner->split;
}

static inline int width_of(const Assigner *assigner, uint32_t reg) {
    return reg_width(reg_at(assigner, reg)) * places_per_word(assigner, reg);
}

static inline int alignment_of(const Assigner *assigner, uint32_t reg) {
    return MAX(reg_at(assigner, reg)->align, 1) * places_per_word(assigner, reg);
}

static inline bool is_within_limit(const Assigner *assigner, uint32_t reg, int place) {
    return place >= 0 && place + width_of(assigner, reg) <= assigner->limit;
}

// The places at which the register cannot start, by the assigner's interference.
Places blocked_places(const Assigner *assigner, uint32_t reg);

// Brings within the limit the registers of `places` that are beyond it or have none, and returns
// whether that has worked for all. The interference must hold only what cannot move.
bool place_by_eviction(Arena *scratch, const Assigner *assigner, int *places);

// Finds places for the pieces of the homeless registers, whose first piece gets its own in the
// assigner. The interference must hold all others. Returns how many copies that has added to the
// function, or -1 if it has not worked for all; the function is then as it was.
int split_ranges(const PassContext *context, Assigner *assigner, Function *function,
                 IdList homeless);

#endif
