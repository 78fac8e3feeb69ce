// What it is worth to put two registers in certain places relative to each other.
#ifndef SPILLWAY_PASSES_ASSIGN_PREFERENCES_H
#define SPILLWAY_PASSES_ASSIGN_PREFERENCES_H

#include "ir/ir.h"

// A copy vanishes if this register lies `offset` words behind the other. Two instructions issue
// together unless it does so modulo `banks`.
typedef struct {
    uint32_t other;
    uint32_t next; // the register's next preference, or 0
    int offset;
    int banks;    // 0 for a copy
    float weight; // issue slots at stake
} Preference;

typedef struct {
    LIST(Preference) all;
    uint32_t *first; // by register
} Preferences;

Preferences find_preferences(Arena *arena, const Function *function, RegFile file);

// Whether it is a copy between registers that have been given the same place.
bool is_coalesced(const Function *function, const Instr *instr);

#define foreach_preference(preference, preferences, reg)                                           \
    for (const Preference *preference = (preferences)->all.items + (preferences)->first[reg];      \
         (preference) != (preferences)->all.items;                                                 \
         (preference) = (preferences)->all.items + (preference)->next)

#endif
