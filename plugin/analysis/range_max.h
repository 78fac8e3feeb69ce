// Numbers over a range of positions, with additions to and maxima of sub-ranges in log time.
#ifndef SPILLWAY_ANALYSIS_RANGE_MAX_H
#define SPILLWAY_ANALYSIS_RANGE_MAX_H

#include "ir/arena.h"

typedef struct {
    uint32_t leaves;
    int *max;   // of a node's subtree, with what was added at it and below it
    int *added; // to all of a node's subtree
} RangeMax;

RangeMax range_max_new(Arena *arena, const int *values, uint32_t count);
// Ranges run from `begin` up to, not including, `end`. An empty one has a very low maximum.
void range_add(RangeMax *tree, uint32_t begin, uint32_t end, int amount);
int range_max(const RangeMax *tree, uint32_t begin, uint32_t end);

#endif
