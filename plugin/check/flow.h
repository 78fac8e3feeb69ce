// The little that the checker needs to know of control flow, found without the passes' analyses.
#ifndef SPILLWAY_CHECK_FLOW_H
#define SPILLWAY_CHECK_FLOW_H

#include "ir/ir.h"

typedef struct {
    Arena *arena;
    const Function *function;
    uint32_t *header; // by block: of the innermost loop that holds it, or NO_ID
    uint32_t *outer;  // by header: of the loop around its own, or NO_ID
    uint32_t *found;  // by block: when the depth-first search came to it, from 1
    bool irreducible; // `header` and `outer` mean nothing then
    uint32_t *leader; // by block: the last one that was found to lead to it, or NO_ID
    bool **avoiding;  // by block, once asked: the blocks that can be reached without it
} Flow;

Flow trace_flow(Arena *arena, const Function *function);
// The header of the innermost loop that holds both blocks, or NO_ID.
uint32_t shared_loop(const Flow *flow, uint32_t a, uint32_t b);
bool always_passes(Flow *flow, uint32_t first, uint32_t then);
// Whether the two run equally often, and for the same threads: `then` once behind each `first`.
bool always_leads_to(Flow *flow, uint32_t first, uint32_t then);

#endif
