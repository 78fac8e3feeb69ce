// A list scheduler that always takes the ready instruction with the best effect on liveness. What
// it finds depends mostly on how ties are broken, so it runs with a few different rules.
#include "passes/schedule/least_order.h"

#include "analysis/heap.h"

enum { LARGEST_EFFECT = 1 << 20 };

typedef enum {
    TIES_BY_PLACE,  // as in the best order so far
    TIES_BY_RECENT, // the node that became ready last, which finishes one expression at a time
    TIES_BY_DEPTH,  // the longest chain first, so that the rest is made when that chain needs it
} Ties;

typedef struct {
    bool top_down;
    bool only_gains; // all nodes that raise pressure tie, by however much they do
    Ties ties;
} Rule;

static const Rule rules[] = {
    {false, false, TIES_BY_PLACE}, {false, true, TIES_BY_DEPTH}, {false, false, TIES_BY_RECENT},
    {true, true, TIES_BY_PLACE},   {false, true, TIES_BY_PLACE}, {true, false, TIES_BY_PLACE},
    {false, true, TIES_BY_PLACE},
};

typedef struct {
    Arena *arena;
    const Graph *graph;
    Rule rule;
    int weights[FILE_COUNT + 1];
    int *effect;       // by node: the weighted change in pressure if it were taken now
    uint32_t *tie;     // by node: the lower wins
    uint32_t *waiting; // by node: neighbours that must be taken first; NO_ID once it is taken
    uint32_t *untaken; // by value: its readers that are not taken yet
    uint32_t readied;
    Heap ready;
} Lister;

static int weight_of(const Lister *lister, uint32_t id) {
    return lister->weights[lister->graph->values[id].file] * lister->graph->values[id].size;
}

static uint64_t key_of(const Lister *lister, uint32_t node) {
    int effect = MAX(-LARGEST_EFFECT, MIN(lister->effect[node], LARGEST_EFFECT));
    if (lister->rule.only_gains)
        effect = MIN(effect, 1);
    return (uint64_t)(effect + LARGEST_EFFECT) << 32 | lister->tie[node];
}

static void make_ready(Lister *lister, uint32_t node) {
    if (lister->rule.ties == TIES_BY_RECENT)
        lister->tie[node] = UINT32_MAX - lister->readied++;
    heap_push(lister->arena, &lister->ready, key_of(lister, node), node);
}

// An effect only ever falls, so the node's older entries come out of the heap after this one.
static void improve(Lister *lister, uint32_t node, int gain) {
    if (!gain || lister->waiting[node] == NO_ID)
        return;
    lister->effect[node] -= gain;
    if (!lister->waiting[node])
        heap_push(lister->arena, &lister->ready, key_of(lister, node), node);
}

// Bottom-up, the first reader taken makes a value live and the others get it for free. Top-down,
// the last reader ends it.
static void note_read(Lister *lister, uint32_t id) {
    const Graph *graph = lister->graph;
    uint32_t left = --lister->untaken[id];
    bool turns = lister->rule.top_down ? left == 1 : left + 1 == adjacent_count(graph->readers, id);
    if (!turns || graph->values[id].live_out)
        return;
    foreach_adjacent (reader, graph->readers, id)
        improve(lister, *reader, weight_of(lister, id));
}

static int first_effect(const Lister *lister, uint32_t node) {
    const Graph *graph = lister->graph;
    bool top_down = lister->rule.top_down;
    int made = 0, ended = 0;
    foreach_adjacent (id, graph->defs, node) {
        if (graph->values[*id].live_out || adjacent_count(graph->readers, *id))
            made += weight_of(lister, *id);
    }
    foreach_adjacent (id, graph->uses, node) {
        if (!graph->values[*id].live_out && (!top_down || adjacent_count(graph->readers, *id) == 1))
            ended += weight_of(lister, *id);
    }
    return top_down ? made - ended : ended - made;
}

static void rank_ties(Lister *lister, const uint32_t *reference) {
    const Graph *graph = lister->graph;
    for (uint32_t at = 0; at < graph->count; at++)
        lister->tie[reference[at]] = lister->rule.top_down ? at : graph->count - at;
    if (lister->rule.ties != TIES_BY_DEPTH)
        return;
    for (uint32_t node = 0; node < graph->count; node++) {
        lister->tie[node] = UINT32_MAX;
        foreach_adjacent (earlier, graph->before, node)
            lister->tie[node] = MIN(lister->tie[node], lister->tie[*earlier] - 1);
    }
}

static uint32_t *list_schedule(Arena *arena, const Graph *graph, Rule rule, bool scalars_first,
                               const uint32_t *reference) {
    int scalar = scalars_first ? VECTOR_WEIGHT : 1, vector = scalars_first ? 1 : VECTOR_WEIGHT;
    Lister lister = {.arena = arena,
                     .graph = graph,
                     .rule = rule,
                     .weights = {scalar, vector, vector, 0},
                     .effect = NEW(arena, int, graph->count),
                     .tie = NEW(arena, uint32_t, graph->count),
                     .waiting = NEW(arena, uint32_t, graph->count),
                     .untaken = NEW(arena, uint32_t, graph->value_count)};
    Adjacency needs = rule.top_down ? graph->before : graph->after;
    Adjacency frees = rule.top_down ? graph->after : graph->before;
    rank_ties(&lister, reference);
    for (uint32_t id = 0; id < graph->value_count; id++)
        lister.untaken[id] = adjacent_count(graph->readers, id);
    for (uint32_t node = 0; node < graph->count; node++) {
        lister.effect[node] = first_effect(&lister, node);
        lister.waiting[node] = adjacent_count(needs, node);
        if (!lister.waiting[node])
            make_ready(&lister, node);
    }
    uint32_t *order = NEW(arena, uint32_t, graph->count);
    for (uint32_t taken = 0, node; (node = heap_pop(&lister.ready)) != NO_ID;) {
        if (lister.waiting[node] == NO_ID)
            continue;
        lister.waiting[node] = NO_ID;
        order[rule.top_down ? taken : graph->count - 1 - taken] = node;
        taken++;
        foreach_adjacent (id, graph->uses, node)
            note_read(&lister, *id);
        foreach_adjacent (next, frees, node) {
            if (!--lister.waiting[*next])
                make_ready(&lister, *next);
        }
    }
    return order;
}

static bool only_scalars_overflow(Pressure peak, Pressure budget) {
    peak.regs[FILE_SGPR] = 0;
    return fits(peak, budget);
}

static int weighted_rise(const Order *order, bool scalars_first) {
    const int *rise = order->rise.regs;
    int vectors = rise[FILE_VGPR] + rise[FILE_AGPR];
    return scalars_first ? VECTOR_WEIGHT * rise[FILE_SGPR] + vectors
                         : VECTOR_WEIGHT * vectors + rise[FILE_SGPR];
}

// Each rule is tried for the vectors, and then again for the scalars.
static void add_attempt(Arena *arena, Arena *scratch, const Graph *graph, Attempts *attempts) {
    uint32_t number = attempts->count - 1;
    bool scalars_first = number >= COUNT_OF(rules);
    const Order *lowest = attempts->items;
    foreach_item (order, *attempts) {
        if (weighted_rise(order, scalars_first) < weighted_rise(lowest, scalars_first))
            lowest = order;
    }
    ArenaMark mark = arena_mark(scratch);
    const uint32_t *nodes = list_schedule(scratch, graph, rules[number % COUNT_OF(rules)],
                                          scalars_first, lowest->nodes);
    PUSH(arena, *attempts,
         measure_order(scratch, graph, DUPLICATE(arena, uint32_t, nodes, graph->count)));
    arena_release(scratch, mark);
}

Order find_least_order(Arena *arena, Arena *scratch, const Graph *graph, Pressure budget,
                       Attempts *attempts) {
    int least = shortfall(pressure_at_ends(graph), budget);
    Order best = attempts->items[0];
    for (uint32_t next = 1; next <= 2 * COUNT_OF(rules); next++) {
        Pressure peak = peak_of(graph, &best);
        if (shortfall(peak, budget) <= least ||
            (next == COUNT_OF(rules) + 1 && !only_scalars_overflow(peak, budget)))
            break;
        if (next == attempts->count)
            add_attempt(arena, scratch, graph, attempts);
        if (shortfall(peak_of(graph, &attempts->items[next]), budget) < shortfall(peak, budget))
            best = attempts->items[next];
    }
    return best;
}
