// When each word of each register in one file is live.
#ifndef SPILLWAY_ANALYSIS_LIVE_RANGES_H
#define SPILLWAY_ANALYSIS_LIVE_RANGES_H

#include "analysis/liveness.h"

// Time runs through the blocks in layout order, two steps for each instruction: it reads in the
// first and writes in the second.
typedef struct {
    uint32_t begin, end; // `end` is not included
    uint32_t next;       // the register's next segment, or 0
    int word;
} Segment;

typedef struct {
    LIST(Segment) segments;
    uint32_t *latest; // by register: the head of its chain of segments
    uint32_t end;
    IdList calls; // the times at which they overwrite registers
} LiveRanges;

LiveRanges find_live_ranges(Arena *arena, const Function *function, RegFile file);

#define foreach_segment(segment, ranges, reg)                                                      \
    for (const Segment *segment = (ranges)->segments.items + (ranges)->latest[reg];                \
         (segment) != (ranges)->segments.items;                                                    \
         (segment) = (ranges)->segments.items + (segment)->next)

#endif
