// What is known of one version of a function's final code: read off that code, or estimated.
#ifndef SPILLWAY_COST_FIGURES_H
#define SPILLWAY_COST_FIGURES_H

#include "cost/workload.h"

typedef struct {
    Pressure used;
    int tier; // see target.h
    int vgpr_spills, sgpr_spills;
    int scratch; // in bytes
    int broken_clauses;
    int long_jumps;
    const Workload *workload;
    bool callable; // and compiled on trial
    // Of such a function, unless nothing calls it: LLVM's mask of the registers that it leaves as
    // they were.
    const uint32_t *preserved;
    uint32_t preserved_words;
    struct FinishedCode *code; // that they were read off, if the host has kept it
} Figures;

// A kernel's figures, with a workload that lasts as long as the arena.
static inline Figures keep_figures(Arena *arena, Figures figures) {
    figures.code = NULL;
    figures.preserved = NULL;
    figures.preserved_words = 0;
    figures.workload = figures.workload ? copy_workload(arena, figures.workload) : NULL;
    return figures;
}

#endif
