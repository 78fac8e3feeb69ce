// Finds each function of one build in another.
#ifndef SPILLWAY_REPORT_PAIRS_H
#define SPILLWAY_REPORT_PAIRS_H

#include "report.h"

typedef struct {
    const Subject *old, *new; // one is NULL for a function that only one build has
} Pair;

typedef LIST(Pair) Pairs;

// Leaves out the functions that have no figures.
Pairs pair_subjects(Arena *arena, const Report *old, const Report *new);

#endif
