// What counts as better, and what as harm, between two versions of one function.
#ifndef SPILLWAY_SEARCH_JUDGE_H
#define SPILLWAY_SEARCH_JUDGE_H

#include "cost/figures.h"
#include "cost/price.h"
#include "passes/options.h"

typedef struct {
    const char *harm; // why ours must not replace theirs, in words; or NULL
    Ratio time;       // modelled
    double tolerance; // for the worst guess
    double merit;     // 1 for as good as theirs; lower is better
    bool harms_callers;
} Verdict;

// The part of harm that needs no model of time.
const char *harm_in_counts(const Figures *ours, const Figures *theirs);
Verdict judge(const Target *target, Goal goal, const Figures *ours, const Figures *theirs);

// Whether it does no harm, and gains more than the model's noise.
bool is_better(Verdict verdict);

#endif
