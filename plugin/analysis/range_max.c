#include "analysis/range_max.h"

#include <limits.h>

enum { LOWEST = INT_MIN / 2 };

static void refresh(RangeMax *tree, size_t node) {
    tree->max[node] = MAX(tree->max[2 * node], tree->max[2 * node + 1]) + tree->added[node];
}

// Positions are shifted by one, so that every range has a leaf on both sides of it.
RangeMax range_max_new(Arena *arena, const int *values, uint32_t count) {
    RangeMax tree = {.leaves = 2};
    while (tree.leaves < count + 2)
        tree.leaves *= 2;
    tree.max = NEW(arena, int, 2 * (size_t)tree.leaves);
    tree.added = NEW(arena, int, 2 * (size_t)tree.leaves);
    for (uint32_t i = 0; i < tree.leaves; i++)
        tree.max[tree.leaves + i] = i && i <= count ? values[i - 1] : LOWEST;
    for (uint32_t node = tree.leaves - 1; node; node--)
        refresh(&tree, node);
    return tree;
}

static void add_to_subtree(RangeMax *tree, uint32_t node, int amount) {
    tree->max[node] += amount;
    tree->added[node] += amount;
}

// Both functions climb from the leaves beside the range, and take the siblings that face inward.
void range_add(RangeMax *tree, uint32_t begin, uint32_t end, int amount) {
    if (begin >= end)
        return;
    uint32_t left = tree->leaves + begin, right = tree->leaves + end + 1;
    while (left > 1) {
        if (right - left > 1 && left % 2 == 0)
            add_to_subtree(tree, left + 1, amount);
        if (right - left > 1 && right % 2 == 1)
            add_to_subtree(tree, right - 1, amount);
        refresh(tree, left /= 2);
        refresh(tree, right /= 2);
    }
}

int range_max(const RangeMax *tree, uint32_t begin, uint32_t end) {
    if (begin >= end)
        return LOWEST;
    uint32_t left = tree->leaves + begin, right = tree->leaves + end + 1;
    int on_left = LOWEST, on_right = LOWEST;
    while (left > 1) {
        if (right - left > 1 && left % 2 == 0)
            on_left = MAX(on_left, tree->max[left + 1]);
        if (right - left > 1 && right % 2 == 1)
            on_right = MAX(on_right, tree->max[right - 1]);
        on_left += tree->added[left /= 2];
        on_right += tree->added[right /= 2];
    }
    return MAX(on_left, on_right);
}
