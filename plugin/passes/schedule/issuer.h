// Builds an order from the top, along a reference order. A later node may jump the queue only if
// the order that results, with the rest of the reference behind it, stays in budget. So the budget
// is never a guess: a list scheduler that mixes latency and pressure learns too late that it is
// stuck.
#ifndef SPILLWAY_PASSES_SCHEDULE_ISSUER_H
#define SPILLWAY_PASSES_SCHEDULE_ISSUER_H

#include "passes/schedule/clock.h"

enum { LARGEST_GROUP = 24 }; // a load, and what has to come with it to make its address

typedef enum { NODE_WAITING, NODE_IN_GROUP, NODE_ISSUED } NodeState;

// All pressure is in halves of a word.
typedef struct {
    const Graph *graph;
    Pressure budget;
    Pressure needed; // the least budget that would have allowed every jump that was tried
    Clock clock;
    const uint32_t *reference;
    uint32_t *place;   // by node, in the reference
    uint8_t *state;    // by node
    uint32_t *unmet;   // by node: those ahead of it that are not issued
    uint64_t *ready;   // a bit for each place whose node waits for no other
    uint32_t *readers; // as graph->readers, in the order of the reference
    uint32_t *unread;  // by value: readers that are not issued
    uint32_t *ends;    // by value: no reader from this index of `readers` on is still waiting
    uint32_t *seen;    // by value: the attempt that last looked at it
    Pressure *profile; // by place, if all that is waiting followed in the reference's order
    Pressure *change;  // by place: the step in the profile that the group would make
    Pressure live;
    uint32_t cursor; // the first place whose node is not issued
    uint32_t attempt, issued;
    uint32_t *result;
    uint32_t group[LARGEST_GROUP], group_size;
} Issuer;

Issuer issuer_new(Arena *arena, Clock clock, const uint32_t *reference, Pressure budget,
                  uint32_t *result);

// The node at the cursor can always be issued.
void issue_next(Issuer *issuer);

// Nodes jump the queue in groups. Each must wait for nothing but others of its group.
void join_group(Issuer *issuer, uint32_t node);
// Issues the group if there is room and returns NO_ID, or else returns the last place that has
// none. The group is empty afterwards.
uint32_t try_group(Issuer *issuer);
void dissolve_group(Issuer *issuer);

// The first place from `place` on whose node waits for no other, or `end`.
uint32_t next_ready(const Issuer *issuer, uint32_t place, uint32_t end);

#endif
