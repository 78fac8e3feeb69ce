// For each lane that the original function reads, the value that it finds: minimal SSA form.
#ifndef SPILLWAY_CHECK_SOURCES_H
#define SPILLWAY_CHECK_SOURCES_H

#include "check/listing.h"

typedef uint32_t SourceId;
enum { SOURCE_UNDEFINED, SOURCE_ENTRY };

typedef struct {
    uint32_t block;
    Mention def;         // unless it is a merge
    SourceId *inputs;    // of a merge at the top of `block`, for each predecessor; else NULL
    SourceId from_entry; // the further input of a merge in the entry block
} Source;

typedef struct {
    LIST(Source) table;
    uint32_t *first_operand; // by line
    uint32_t *first_lane;    // by operand
    SourceId *found;         // for a use, one for each step of its lanes; for a def, itself
    int step;                // 2 if both halves of every word go together, else 1
} Sources;

Sources find_sources(Arena *arena, const Listing *listing, int step);

static inline SourceId *source_slot(const Sources *sources, Mention use, Lanes lanes, int bit) {
    uint32_t operand = sources->first_operand[use.line] + use.operand;
    return &sources->found[sources->first_lane[operand] +
                           (uint32_t)((bit - __builtin_ctzll(lanes)) / sources->step)];
}

#endif
