#include "passes/schedule/issuer.h"

static bool is_needed(const Issuer *issuer, uint32_t id) {
    return issuer->graph->values[id].live_out || issuer->unread[id];
}

// Applies the node to issuer->live and ->unread, or takes it back if `step` is -1.
static void account(Issuer *issuer, uint32_t node, int step) {
    const Graph *graph = issuer->graph;
    foreach_adjacent (id, graph->uses, node) {
        bool needed = is_needed(issuer, *id);
        issuer->unread[*id] -= (uint32_t)step;
        if (graph->values[*id].file != FILE_NONE)
            issuer->live.regs[graph->values[*id].file] +=
                (is_needed(issuer, *id) - needed) * graph->values[*id].size;
    }
    foreach_adjacent (id, graph->defs, node) {
        if (graph->values[*id].file != FILE_NONE && is_needed(issuer, *id))
            issuer->live.regs[graph->values[*id].file] += step * graph->values[*id].size;
    }
}

static void mark_ready(Issuer *issuer, uint32_t node, bool ready) {
    uint64_t *word = &issuer->ready[issuer->place[node] / 64],
             bit = (uint64_t)1 << issuer->place[node] % 64;
    *word = ready ? *word | bit : *word & ~bit;
}

uint32_t next_ready(const Issuer *issuer, uint32_t place, uint32_t end) {
    for (; place < end; place = (place | 63) + 1) {
        uint64_t rest = issuer->ready[place / 64] >> place % 64;
        if (rest)
            return MIN(place + (uint32_t)__builtin_ctzll(rest), end);
    }
    return end;
}

static void issue(Issuer *issuer, uint32_t node) {
    ASSERT(!issuer->unmet[node] && issuer->state[node] != NODE_ISSUED);
    account(issuer, node, 1);
    clock_issue(&issuer->clock, node);
    issuer->state[node] = NODE_ISSUED;
    issuer->result[issuer->issued++] = node;
    mark_ready(issuer, node, false);
    foreach_adjacent (later, issuer->graph->after, node) {
        if (!--issuer->unmet[*later])
            mark_ready(issuer, *later, true);
    }
    while (issuer->cursor < issuer->graph->count &&
           issuer->state[issuer->reference[issuer->cursor]] == NODE_ISSUED)
        issuer->cursor++;
}

void issue_next(Issuer *issuer) {
    issue(issuer, issuer->reference[issuer->cursor]);
}

// The place from which the value's readers whose state is at most `state` no longer hold it.
static uint32_t last_read(Issuer *issuer, uint32_t id, NodeState state) {
    uint32_t first = issuer->graph->readers.starts[id], *end = &issuer->ends[id];
    while (*end > first && issuer->state[issuer->readers[*end - 1]] == NODE_ISSUED)
        --*end;
    for (uint32_t at = *end; at > first; at--) {
        uint32_t reader = issuer->readers[at - 1];
        if (issuer->state[reader] <= state)
            return issuer->place[reader] + (issuer->state[reader] == NODE_WAITING &&
                                            clobbers_early(issuer->graph->instrs[reader]));
    }
    return issuer->cursor;
}

static void change_range(Issuer *issuer, uint32_t id, uint32_t from, uint32_t to, int step) {
    RegFile file = issuer->graph->values[id].file;
    step *= issuer->graph->values[id].size;
    if (file != FILE_NONE && from < to) {
        issuer->change[from].regs[file] += step;
        issuer->change[to].regs[file] -= step;
    }
}

// The group's results are live from the cursor on, and its sources end with their other readers.
static void find_change(Issuer *issuer) {
    const Graph *graph = issuer->graph;
    issuer->attempt++;
    for (uint32_t i = 0; i < issuer->group_size; i++) {
        uint32_t node = issuer->group[i];
        foreach_adjacent (id, graph->defs, node) {
            if (is_needed(issuer, *id))
                change_range(issuer, *id, issuer->cursor, issuer->place[node], 1);
        }
        foreach_adjacent (id, graph->uses, node) {
            if (issuer->seen[*id] == issuer->attempt || graph->values[*id].live_out)
                continue;
            issuer->seen[*id] = issuer->attempt;
            change_range(issuer, *id, last_read(issuer, *id, NODE_WAITING),
                         last_read(issuer, *id, NODE_IN_GROUP), -1);
        }
    }
}

static bool has_room(Issuer *issuer, int file, int pressure) {
    issuer->needed.regs[file] = MAX(issuer->needed.regs[file], pressure);
    return pressure <= issuer->budget.regs[file];
}

// Applies the node, and returns the pressure while it runs: with results that nothing reads, and
// with sources that must outlast it.
static Pressure pressure_during(Issuer *issuer, uint32_t node) {
    const Graph *graph = issuer->graph;
    Pressure during = issuer->live;
    account(issuer, node, 1);
    bool early = clobbers_early(graph->instrs[node]);
    during = early ? during : issuer->live;
    foreach_adjacent (id, graph->defs, node) {
        if (graph->values[*id].file != FILE_NONE && (early || !is_needed(issuer, *id)))
            during.regs[graph->values[*id].file] += graph->values[*id].size;
    }
    return during;
}

static bool group_itself_fits(Issuer *issuer) {
    Pressure before = issuer->live;
    bool fitting = true;
    for (uint32_t i = 0; i < issuer->group_size; i++) {
        Pressure during = pressure_during(issuer, issuer->group[i]);
        foreach_file (file) {
            int live = during.regs[file];
            fitting &= live <= before.regs[file] || has_room(issuer, file, live);
        }
    }
    for (uint32_t i = issuer->group_size; i--;)
        account(issuer, issuer->group[i], -1);
    return fitting;
}

// Changes the profile as the group would, unless some place has no room. Returns the last such.
static uint32_t make_room(Issuer *issuer) {
    find_change(issuer);
    uint32_t end = issuer->place[issuer->group[issuer->group_size - 1]], full = NO_ID;
    Pressure step = {0};
    for (uint32_t at = issuer->cursor; at < end; at++) {
        foreach_file (file) {
            step.regs[file] += issuer->change[at].regs[file];
            if (step.regs[file] > 0 && issuer->state[issuer->reference[at]] == NODE_WAITING &&
                !has_room(issuer, file, issuer->profile[at].regs[file] + step.regs[file]))
                full = at;
        }
    }
    step = (Pressure){0};
    for (uint32_t at = issuer->cursor; at <= end; at++) {
        foreach_file (file) {
            step.regs[file] += issuer->change[at].regs[file];
            issuer->profile[at].regs[file] += full == NO_ID ? step.regs[file] : 0;
        }
        issuer->change[at] = (Pressure){0};
    }
    return full;
}

void join_group(Issuer *issuer, uint32_t node) {
    ASSERT(issuer->group_size < LARGEST_GROUP);
    issuer->state[node] = NODE_IN_GROUP;
    issuer->group[issuer->group_size++] = node;
}

static void sort_group(Issuer *issuer) {
    for (uint32_t i = 1; i < issuer->group_size; i++) {
        uint32_t node = issuer->group[i], at = i;
        for (; at && issuer->place[issuer->group[at - 1]] > issuer->place[node]; at--)
            issuer->group[at] = issuer->group[at - 1];
        issuer->group[at] = node;
    }
}

void dissolve_group(Issuer *issuer) {
    while (issuer->group_size)
        issuer->state[issuer->group[--issuer->group_size]] = NODE_WAITING;
}

uint32_t try_group(Issuer *issuer) {
    if (!issuer->group_size)
        return NO_ID;
    sort_group(issuer);
    uint32_t full = group_itself_fits(issuer) ? make_room(issuer) : issuer->cursor;
    if (full != NO_ID)
        dissolve_group(issuer);
    for (uint32_t i = 0; i < issuer->group_size; i++)
        issue(issuer, issuer->group[i]);
    issuer->group_size = 0;
    return full;
}

Issuer issuer_new(Arena *arena, Clock clock, const uint32_t *reference, Pressure budget,
                  uint32_t *result) {
    const Graph *graph = clock.graph;
    Issuer issuer = {
        .graph = graph,
        .budget = budget,
        .clock = clock,
        .result = result,
        .ready = NEW(arena, uint64_t, graph->count / 64 + 1),
        .reference = reference,
        .place = NEW(arena, uint32_t, graph->count),
        .state = NEW(arena, uint8_t, graph->count),
        .unmet = NEW(arena, uint32_t, graph->count),
        .readers = NEW(arena, uint32_t, graph->readers.starts[graph->value_count]),
        .unread = NEW(arena, uint32_t, graph->value_count),
        .ends = DUPLICATE(arena, uint32_t, graph->readers.starts, graph->value_count),
        .seen = NEW(arena, uint32_t, graph->value_count),
        .profile = NEW(arena, Pressure, graph->count),
        .change = NEW(arena, Pressure, graph->count),
        .live = graph->live_in,
    };
    order_pressure(arena, graph, reference, issuer.profile);
    for (uint32_t at = 0; at < graph->count; at++) {
        uint32_t node = reference[at];
        issuer.place[node] = at;
        issuer.unmet[node] = adjacent_count(graph->before, node);
        mark_ready(&issuer, node, !issuer.unmet[node]);
        foreach_adjacent (id, graph->uses, node) {
            issuer.readers[issuer.ends[*id]++] = node;
            issuer.unread[*id]++;
        }
    }
    return issuer;
}
