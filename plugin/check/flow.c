#include "check/flow.h"

#include <string.h>

// Returns the blocks in the order found. An edge to a block that is still open closes a loop.
static IdList search_depth_first(Flow *flow, IdList *latches) {
    const Block *blocks = flow->function->blocks.items;
    uint32_t *next_edge = NEW(flow->arena, uint32_t, flow->function->blocks.count);
    bool *open = NEW(flow->arena, bool, flow->function->blocks.count);
    IdList order = {0}, path = {0};
    for (uint32_t next = 0; next != NO_ID || path.count;) {
        if (next != NO_ID) {
            PUSH(flow->arena, order, next);
            PUSH(flow->arena, path, next);
            flow->found[next] = order.count;
            open[next] = true;
        }
        uint32_t block = path.items[path.count - 1];
        next = NO_ID;
        if (next_edge[block] == blocks[block].successors.count) {
            open[block] = false;
            path.count--;
            continue;
        }
        uint32_t to = blocks[block].successors.items[next_edge[block]++];
        if (open[to])
            PUSH(flow->arena, latches[to], block);
        else if (!flow->found[to])
            next = to;
    }
    return order;
}

static uint32_t *no_ids(Arena *arena, uint32_t count) {
    return memset(NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

Flow trace_flow(Arena *arena, const Function *function) {
    uint32_t count = function->blocks.count;
    Flow flow = {.arena = arena,
                 .function = function,
                 .header = no_ids(arena, count),
                 .leader = no_ids(arena, count),
                 .outer = NEW(arena, uint32_t, count),
                 .found = NEW(arena, uint32_t, count),
                 .avoiding = NEW(arena, bool *, count)};
    IdList *latches = NEW(arena, IdList, count);
    IdList order = search_depth_first(&flow, latches);
    foreach_item (header, order) {
        IdList work = latches[*header];
        if (!work.count || flow.irreducible)
            continue;
        flow.outer[*header] = flow.header[*header];
        flow.header[*header] = *header;
        while (work.count) {
            uint32_t block = work.items[--work.count];
            if (flow.header[block] == *header || !flow.found[block])
                continue;
            flow.irreducible |= flow.found[block] < flow.found[*header];
            flow.header[block] = *header;
            foreach_item (from, function->blocks.items[block].predecessors)
                PUSH(arena, work, *from);
        }
    }
    return flow;
}

uint32_t shared_loop(const Flow *flow, uint32_t a, uint32_t b) {
    a = flow->header[a];
    b = flow->header[b];
    while (a != b && a != NO_ID && b != NO_ID) {
        uint32_t *inner = flow->found[a] > flow->found[b] ? &a : &b;
        *inner = flow->outer[*inner];
    }
    return a == b ? a : NO_ID;
}

bool always_passes(Flow *flow, uint32_t first, uint32_t then) {
    if (!first)
        return true;
    if (!flow->avoiding[first]) {
        bool *reached = flow->avoiding[first] =
            NEW(flow->arena, bool, flow->function->blocks.count);
        IdList work = {0};
        PUSH(flow->arena, work, 0);
        while (work.count) {
            uint32_t block = work.items[--work.count];
            if (block == first || reached[block])
                continue;
            reached[block] = true;
            foreach_item (to, flow->function->blocks.items[block].successors)
                PUSH(flow->arena, work, *to);
        }
    }
    return !flow->avoiding[first][then];
}

bool always_leads_to(Flow *flow, uint32_t first, uint32_t then) {
    if (flow->leader[then] == first)
        return true;
    uint32_t loop = flow->header[first];
    if (flow->irreducible || flow->header[then] != loop || !always_passes(flow, first, then))
        return false;
    bool *reached = NEW(flow->arena, bool, flow->function->blocks.count);
    reached[then] = true;
    IdList work = {0};
    PUSH(flow->arena, work, first);
    while (work.count) {
        IdList targets = flow->function->blocks.items[work.items[--work.count]].successors;
        if (!targets.count)
            return false;
        foreach_item (to, targets) {
            if (*to == loop || shared_loop(flow, *to, first) != loop)
                return false;
            if (!reached[*to])
                PUSH(flow->arena, work, *to);
            reached[*to] = true;
        }
    }
    flow->leader[then] = first;
    return true;
}
