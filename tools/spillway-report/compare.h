// Judges what has become of each function between two builds.
#ifndef SPILLWAY_REPORT_COMPARE_H
#define SPILLWAY_REPORT_COMPARE_H

#include "pairs.h"

typedef enum { HURT, TOLERATED, HELPED, ADDED, GONE, SAME, VERDICT_COUNT } Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

typedef struct {
    Pairs pairs[VERDICT_COUNT];                                   // each worst first
    long long old_totals[FIGURE_COUNT], new_totals[FIGURE_COUNT]; // of the functions in both builds
    unsigned kernels_gone; // a callable function that is gone has only been inlined
} Comparison;

// What each function may gain before it counts as hurt.
typedef struct {
    int spills, scratch_bytes;
} Tolerance;

Comparison compare_reports(Arena *arena, const Report *old, const Report *new, Tolerance tolerance);

#endif
