// Judges a rewritten kernel against LLVM's and Spillway's code for the unchanged one.
#ifndef SPILLWAY_REWRITE_VERDICT_H
#define SPILLWAY_REWRITE_VERDICT_H

#include "codegen/aside.h"
#include "cost/price.h"

typedef struct {
    const char *refusal;  // NULL if it pays
    Ratio time;           // against LLVM's code
    double gain;          // the mean time against Spillway's
    bool lacks_registers; // it has fewer waves or more spills
} RewriteVerdict;

RewriteVerdict judge_rewrite(Arena *arena, Goal goal, const Outcome *unchanged,
                             const Figures *rewritten, bool moves_loads);

// Of Spillway's code for the kernel, as a share of its time.
double time_without_waits(const Outcome *outcome);

#endif
