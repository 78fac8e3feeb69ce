// When each word of each register in one file is live.
#ifndef SPILLWAY_ANALYSIS_LIVE_RANGES_H
#define SPILLWAY_ANALYSIS_LIVE_RANGES_H

#include "analysis/layout.h"

// Time runs through the blocks in the order given, two steps for each instruction: it reads in the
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

// `order` is that of a Cfg, or NULL for that of the layout.
LiveRanges find_live_ranges(Arena *arena, const Function *function, const uint32_t *order,
                            RegFile file);

// In the order of Cfg: when a position reads, or at the end of a block when the next one starts.
static inline uint32_t time_at(const Layout *layout, uint32_t at) {
    return 2 * at + 1 - layout->cfg->blocks[block_at(layout, at)].rank;
}

#define foreach_segment(segment, ranges, reg)                                                      \
    for (const Segment *segment = (ranges)->segments.items + (ranges)->latest[reg];                \
         (segment) != (ranges)->segments.items;                                                    \
         (segment) = (ranges)->segments.items + (segment)->next)

#endif
