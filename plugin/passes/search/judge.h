// What counts as better, and what as harm, between two sets of figures for one function.
#ifndef SPILLWAY_PASSES_SEARCH_JUDGE_H
#define SPILLWAY_PASSES_SEARCH_JUDGE_H

#include "passes/options.h"
#include "passes/trial.h"

// 1 for the same as `stock`; lower is better.
double merit(Goal goal, const Figures *figures, const Figures *stock);
// Modelled cycles against `stock`, by the less favourable of the two models.
double slowdown(const Figures *figures, const Figures *stock);

// Why `figures` must not replace `stock`, in words; or NULL.
const char *find_harm(Goal goal, const Figures *figures, const Figures *stock);

// Whether `figures` gain and do no harm, whatever LLVM makes of code with this best case.
bool is_surely_harmless(const Figures *figures, const Figures *best_case);

#endif
