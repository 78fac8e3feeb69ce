// The dependences among the instructions of one region, and the values that flow between them.
#ifndef SPILLWAY_ANALYSIS_DEPENDENCES_H
#define SPILLWAY_ANALYSIS_DEPENDENCES_H

#include "analysis/liveness.h"

// For each of a range of numbers, a list of numbers.
typedef struct {
    uint32_t *starts, *items;
} Adjacency;

#define foreach_adjacent(item, adjacency, index)                                                   \
    for (const uint32_t *item = (adjacency).items + (adjacency).starts[index],                     \
                        *item##_end = (adjacency).items + (adjacency).starts[(index) + 1];         \
         (item) < item##_end; (item)++)

static inline uint32_t adjacent_count(Adjacency adjacency, uint32_t index) {
    return adjacency.starts[index + 1] - adjacency.starts[index];
}

// One word of a register, from one definition to its last read.
typedef struct {
    uint32_t def; // a node, or NO_ID if it is live into the region
    uint8_t file;
    uint8_t size; // in halves of a word
    bool live_out;
} Value;

// Nodes are the region's instructions, numbered in the order that they had when it was built.
typedef struct {
    uint32_t count, value_count;
    Instr **instrs;
    Value *values;
    Adjacency before, after;    // the nodes that must stay ahead of a node, and behind it
    Adjacency defs, uses;       // a node's values; one that it reads twice is listed once
    Adjacency readers;          // a value's nodes
    Pressure live_in, live_out; // in halves, with what only passes through
} Graph;

Pressure in_words(Pressure halves);
// No order needs fewer registers than are live at either end.
Pressure pressure_at_ends(const Graph *graph);

typedef struct GraphBuilder GraphBuilder;

// Holds the tables that all regions of a function share.
GraphBuilder *graph_builder_new(Arena *arena, const Function *function);
// `walk` stands behind the last of the instructions, and ends up ahead of the first.
Graph *build_graph(Arena *arena, GraphBuilder *builder, LiveWalk *walk, Instr **instrs,
                   uint32_t count);

typedef struct {
    Pressure live; // in halves
    int waste;
} RegionEnd;

// What only passes through a region can change while its graph stays the same.
RegionEnd region_end(const LiveWalk *walk);
void set_graph_ends(Graph *graph, RegionEnd in, RegionEnd out);

// Whether its results cannot take the registers of its sources.
bool clobbers_early(const Instr *instr);

// The peak of the region if its nodes run in `order`. If `profile` is given, it receives the
// pressure at each place. Both are in halves.
Pressure order_pressure(Arena *scratch, const Graph *graph, const uint32_t *order,
                        Pressure *profile);

#endif
