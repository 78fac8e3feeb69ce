// Pairs the functions of two builds, and judges each pair.
#ifndef SPILLWAY_REPORT_COMPARE_H
#define SPILLWAY_REPORT_COMPARE_H

#include "report.h"

typedef enum { HURT, TOLERATED, HELPED, ADDED, GONE, SAME, VERDICT_COUNT } Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

typedef struct {
    const Subject *old, *new; // one is NULL for ADDED and GONE
} Pair;

typedef struct {
    LIST(Pair) pairs[VERDICT_COUNT];                              // each worst first
    long long old_totals[FIGURE_COUNT], new_totals[FIGURE_COUNT]; // of the functions in both builds
} Comparison;

// A function may gain `tolerance` spills before it counts as hurt.
Comparison compare_reports(Arena *arena, const Report *old, const Report *new, int tolerance);

#endif
