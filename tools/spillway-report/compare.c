#include "compare.h"

#include <stdlib.h>

const char *const verdict_names[VERDICT_COUNT] = {"hurt",  "tolerated", "helped",
                                                  "added", "gone",      "unchanged"};

static long long rise(const Pair *pair, Figure figure) {
    long long before = pair->old->figures.of[figure], after = pair->new->figures.of[figure];
    return before == UNKNOWN || after == UNKNOWN ? 0 : after - before;
}

// Spills that are tolerated need a word of scratch each, and LLVM pads the frame around them.
static long long scratch_for(long long spills) {
    enum { WORD = 4, PADDING = 16 };
    return spills > 0 ? WORD * spills + PADDING : 0;
}

static Verdict judge(const Pair *pair, Tolerance tolerance) {
    if (!pair->old || !pair->new)
        return pair->new ? ADDED : GONE;
    long long waves = pair->new->is_kernel ? rise(pair, WAVES) : 0;
    long long vector = rise(pair, VGPR_SPILLS), scalar = rise(pair, SGPR_SPILLS);
    long long scratch = rise(pair, SCRATCH_BYTES), more_spills = MAX(vector, 0) + MAX(scalar, 0);
    bool unbounded = pair->old->stack == STACK_FIXED && pair->new->stack == STACK_DYNAMIC;
    if (waves < 0 || unbounded || more_spills > tolerance.spills ||
        scratch > tolerance.scratch_bytes + scratch_for(vector))
        return HURT;
    if (waves > 0 || vector + scalar < 0 || scratch < 0)
        return HELPED;
    return more_spills || scratch ? TOLERATED : SAME;
}

static void add_totals(Comparison *comparison, const Pair *pair) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        int before = pair->old->figures.of[figure], after = pair->new->figures.of[figure];
        if (before == UNKNOWN || after == UNKNOWN || (figure == WAVES && !pair->new->is_kernel))
            continue;
        comparison->old_totals[figure] += before;
        comparison->new_totals[figure] += after;
    }
}

static int worst_pair_first(const void *left, const void *right) {
    const Pair *a = left, *b = right;
    return compare_worst_first(a->new ? a->new : a->old, b->new ? b->new : b->old);
}

Comparison compare_reports(Arena *arena, const Report *old, const Report *new,
                           Tolerance tolerance) {
    Comparison comparison = {0};
    Pairs pairs = pair_subjects(arena, old, new);
    foreach_item (pair, pairs) {
        Verdict verdict = judge(pair, tolerance);
        PUSH(arena, comparison.pairs[verdict], *pair);
        if (pair->old && pair->new)
            add_totals(&comparison, pair);
        else if (pair->old)
            comparison.kernels_gone += pair->old->is_kernel;
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        SORT(comparison.pairs[verdict], worst_pair_first);
    return comparison;
}
