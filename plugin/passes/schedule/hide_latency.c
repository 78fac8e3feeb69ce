// The reference order is issued from the top. A later instruction may jump the queue only if the
// order that results, with the rest of the reference behind it, stays in budget. So the budget is
// never a guess: a list scheduler that mixes latency and pressure learns too late that it is stuck.
#include "passes/schedule/hide_latency.h"

#include <limits.h>

enum {
    LARGEST_GROUP = 24, // a load, and what has to come with it to make its address
    LOADS_TRIED = 24,   // at each place
    FILLERS_TRIED = 24,
    BATCH_REACH = 3, // once one load is due, those up to this many times as far come along
};

// When results arrive, for one wave that issues in order.
typedef struct {
    const Graph *graph;
    const Target *target;
    int64_t now;
    int64_t *arrival;    // by node
    int64_t last_scalar; // arrival of the last scalar load
    int64_t scalars_in;  // every scalar load that arrives up to here has been waited for
} Clock;

static bool is_slow_load(const Graph *graph, uint32_t node) {
    return is_memory_unit(graph->instrs[node]->unit) && adjacent_count(graph->defs, node);
}

static int64_t operands_arrive(const Clock *clock, uint32_t node, bool *waits_for_scalars) {
    const Graph *graph = clock->graph;
    int64_t latest = 0;
    foreach_adjacent (id, graph->uses, node) {
        uint32_t def = graph->values[*id].def;
        if (def == NO_ID)
            continue;
        latest = MAX(latest, clock->arrival[def]);
        // Scalar loads return out of order, so the wait for one is a wait for all.
        if (graph->instrs[def]->unit == UNIT_SMEM && clock->arrival[def] > clock->scalars_in) {
            latest = MAX(latest, clock->last_scalar);
            *waits_for_scalars = true;
        }
    }
    return latest;
}

static int64_t ready_time(const Clock *clock, uint32_t node) {
    bool unused;
    return operands_arrive(clock, node, &unused);
}

static void clock_issue(Clock *clock, uint32_t node) {
    const Instr *instr = clock->graph->instrs[node];
    int64_t issue = clock->target->issue_cycles;
    bool waits_for_scalars = false;
    int64_t start = operands_arrive(clock, node, &waits_for_scalars);
    start = MAX(start, clock->now);
    if (waits_for_scalars)
        clock->scalars_in = clock->last_scalar;
    if (instr->unit != UNIT_NONE)
        clock->now = start + issue * (instr->unit == UNIT_VALU ? MAX(instr->slots, 1) : 1);
    else
        clock->now = start;
    clock->arrival[node] = is_memory_unit(instr->unit)
                               ? clock->now + memory_latency(clock->target, instr->unit)
                               : start + issue * instr->latency;
    if (instr->unit == UNIT_SMEM)
        clock->last_scalar = clock->arrival[node];
}

static Clock clock_new(Arena *arena, const Graph *graph, const Target *target) {
    return (Clock){.graph = graph, .target = target, .arrival = NEW(arena, int64_t, graph->count)};
}

int64_t order_cycles(Arena *scratch, const Graph *graph, const Target *target,
                     const uint32_t *order) {
    ArenaMark mark = arena_mark(scratch);
    Clock clock = clock_new(scratch, graph, target);
    for (uint32_t at = 0; at < graph->count; at++)
        clock_issue(&clock, order[at]);
    // A load for a later region may or may not be waited for at once: count half of it.
    int64_t last = clock.now;
    for (uint32_t id = 0; id < graph->value_count; id++) {
        if (graph->values[id].live_out && graph->values[id].def != NO_ID)
            last = MAX(last, clock.arrival[graph->values[id].def]);
    }
    arena_release(scratch, mark);
    return (clock.now + last) / 2;
}

// A load that could not jump the queue is not tried again before both of these have come.
typedef struct {
    uint32_t node, place;
    int64_t time;
    bool for_room;
} PendingLoad;

typedef enum { NODE_WAITING, NODE_IN_GROUP, NODE_ISSUED } NodeState;

typedef struct {
    const Graph *graph;
    Pressure budget; // in halves of a word, like all pressure here
    Clock clock;
    const uint32_t *reference;
    uint32_t *place;   // by node, in the reference
    uint8_t *state;    // by node
    uint32_t *unmet;   // by node: those ahead of it that are not issued
    uint32_t *readers; // as graph->readers, in the order of the reference
    uint32_t *unread;  // by value: readers that are not issued
    uint32_t *ends;    // by value: no reader from this index of `readers` on is still waiting
    uint32_t *seen;    // by value: the attempt that last looked at it
    Pressure *profile; // by place, if all that is waiting followed in the reference's order
    Pressure *change;  // by place: the step in the profile that the group would make
    Pressure live;
    uint32_t cursor, attempt, issued;
    uint32_t *result;
    uint32_t group[LARGEST_GROUP], group_size;
} Issuer;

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

static void issue(Issuer *issuer, uint32_t node) {
    account(issuer, node, 1);
    clock_issue(&issuer->clock, node);
    issuer->state[node] = NODE_ISSUED;
    issuer->result[issuer->issued++] = node;
    foreach_adjacent (later, issuer->graph->after, node)
        issuer->unmet[*later]--;
}

// The place of the value's last reader whose state is at most `state`, or the cursor.
static uint32_t last_read(Issuer *issuer, uint32_t id, NodeState state) {
    uint32_t first = issuer->graph->readers.starts[id], *end = &issuer->ends[id];
    while (*end > first && issuer->state[issuer->readers[*end - 1]] == NODE_ISSUED)
        --*end;
    for (uint32_t at = *end; at > first; at--) {
        if (issuer->state[issuer->readers[at - 1]] <= state)
            return issuer->place[issuer->readers[at - 1]];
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

static bool group_itself_fits(Issuer *issuer) {
    Pressure limit = pressure_max(issuer->budget, issuer->live);
    bool fitting = true;
    for (uint32_t i = 0; i < issuer->group_size; i++) {
        account(issuer, issuer->group[i], 1);
        fitting &= fits(issuer->live, limit);
    }
    for (uint32_t i = issuer->group_size; i--;)
        account(issuer, issuer->group[i], -1);
    return fitting;
}

// Issues the group if there is room. Otherwise returns the last place that has none.
static uint32_t try_group(Issuer *issuer) {
    if (!group_itself_fits(issuer))
        return issuer->cursor;
    find_change(issuer);
    uint32_t end = issuer->cursor, full = NO_ID;
    for (uint32_t i = 0; i < issuer->group_size; i++)
        end = MAX(end, issuer->place[issuer->group[i]]);
    Pressure step = {0};
    for (uint32_t at = issuer->cursor; at < end; at++) {
        foreach_file (file) {
            step.regs[file] += issuer->change[at].regs[file];
            if (step.regs[file] > 0 && issuer->state[issuer->reference[at]] == NODE_WAITING &&
                issuer->profile[at].regs[file] + step.regs[file] > issuer->budget.regs[file])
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
    for (uint32_t i = 0; full == NO_ID && i < issuer->group_size; i++)
        issue(issuer, issuer->group[i]);
    return full;
}

static void join_group(Issuer *issuer, uint32_t node) {
    issuer->state[node] = NODE_IN_GROUP;
    issuer->group[issuer->group_size++] = node;
}

static void dissolve_group(Issuer *issuer) {
    while (issuer->group_size) {
        uint32_t node = issuer->group[--issuer->group_size];
        if (issuer->state[node] == NODE_IN_GROUP)
            issuer->state[node] = NODE_WAITING;
    }
}

static void sort_group(Issuer *issuer) {
    for (uint32_t i = 1; i < issuer->group_size; i++) {
        uint32_t node = issuer->group[i], at = i;
        for (; at && issuer->place[issuer->group[at - 1]] > issuer->place[node]; at--)
            issuer->group[at] = issuer->group[at - 1];
        issuer->group[at] = node;
    }
}

// Gathers the load and the arithmetic that it still waits for, or says when to try again.
static bool gather_group(Issuer *issuer, PendingLoad *load) {
    const Graph *graph = issuer->graph;
    join_group(issuer, load->node);
    for (uint32_t i = 0; i < issuer->group_size; i++) {
        foreach_adjacent (earlier, graph->before, issuer->group[i]) {
            const Instr *instr = graph->instrs[*earlier];
            if (issuer->state[*earlier] == NODE_ISSUED) {
                // Moving a wait up would only delay everything else.
                int64_t arrival = issuer->clock.arrival[*earlier];
                if (is_slow_load(graph, *earlier) && arrival > issuer->clock.now &&
                    ready_time(&issuer->clock, issuer->group[i]) >= arrival) {
                    load->time = arrival;
                    return false;
                }
            } else if (issuer->state[*earlier] == NODE_WAITING) {
                if (is_slow_load(graph, *earlier))
                    return false;
                if (instr->writes || issuer->group_size == LARGEST_GROUP) {
                    load->place = issuer->place[*earlier] + 1;
                    return false;
                }
                join_group(issuer, *earlier);
            }
        }
    }
    sort_group(issuer);
    return true;
}

typedef struct {
    LIST(PendingLoad) loads; // in the order of the reference
    uint32_t first;          // none ahead of this one is waiting
    uint32_t reach;          // places that it takes to cover their latency
} LoadQueue;

static void start_loads(Issuer *issuer, LoadQueue *queue) {
    uint32_t reach = queue->reach, tried = 0;
    for (uint32_t i = queue->first; i < queue->loads.count && tried < LOADS_TRIED; i++) {
        PendingLoad *load = &queue->loads.items[i];
        if (issuer->place[load->node] > issuer->cursor + reach)
            return;
        if (issuer->state[load->node] == NODE_ISSUED) {
            queue->first += i == queue->first;
            continue;
        }
        if (load->place <= issuer->cursor && load->time <= issuer->clock.now) {
            uint32_t full = gather_group(issuer, load) ? try_group(issuer) : NO_ID;
            dissolve_group(issuer);
            load->for_room = full != NO_ID;
            if (load->for_room)
                load->place = full + 1;
        }
        if (load->for_room)
            return; // later loads must not take what it is waiting for
        if (issuer->state[load->node] == NODE_ISSUED)
            reach = queue->reach * BATCH_REACH;
        else
            tried++;
    }
}

// Issues one later instruction that can run while the cursor's has to wait.
static bool fill_stall(Issuer *issuer) {
    const Graph *graph = issuer->graph;
    uint32_t tried = 0, end = MIN(graph->count, issuer->cursor + 4 * FILLERS_TRIED);
    for (uint32_t at = issuer->cursor + 1; at < end && tried < FILLERS_TRIED; at++) {
        uint32_t node = issuer->reference[at];
        if (issuer->state[node] == NODE_ISSUED)
            continue;
        tried++;
        if (issuer->unmet[node] || ready_time(&issuer->clock, node) > issuer->clock.now)
            continue;
        join_group(issuer, node);
        bool filled = try_group(issuer) == NO_ID;
        dissolve_group(issuer);
        if (filled)
            return true;
        tried += FILLERS_TRIED / 4;
    }
    return false;
}

static Issuer issuer_new(Arena *arena, const Graph *graph, const Target *target,
                         const uint32_t *reference) {
    Issuer issuer = {
        .graph = graph,
        .clock = clock_new(arena, graph, target),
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
        foreach_adjacent (id, graph->uses, node) {
            issuer.readers[issuer.ends[*id]++] = node;
            issuer.unread[*id]++;
        }
    }
    return issuer;
}

void hide_latency(Arena *scratch, const Graph *graph, const Target *target, Pressure budget,
                  const uint32_t *reference, uint32_t *result) {
    ArenaMark mark = arena_mark(scratch);
    Issuer issuer = issuer_new(scratch, graph, target, reference);
    foreach_file (file)
        issuer.budget.regs[file] = 2 * MIN(budget.regs[file], INT_MAX / 2);
    issuer.result = result;
    static const Unit slowest_first[] = {UNIT_VMEM, UNIT_SMEM, UNIT_LDS};
    LoadQueue queues[UNIT_COUNT] = {0};
    for (uint32_t at = 0; at < graph->count; at++) {
        Unit unit = graph->instrs[reference[at]]->unit;
        if (is_slow_load(graph, reference[at])) {
            PUSH(scratch, queues[unit].loads, (PendingLoad){.node = reference[at]});
            queues[unit].reach =
                (uint32_t)(memory_latency(target, unit) / target->issue_cycles) * 3 / 2;
        }
    }
    while (issuer.cursor < graph->count) {
        uint32_t node = reference[issuer.cursor];
        for (size_t i = 0; i < COUNT_OF(slowest_first) && issuer.state[node] != NODE_ISSUED; i++)
            start_loads(&issuer, &queues[slowest_first[i]]);
        if (issuer.state[node] == NODE_ISSUED)
            issuer.cursor++;
        else if (ready_time(&issuer.clock, node) <= issuer.clock.now || !fill_stall(&issuer))
            issue(&issuer, node);
    }
    arena_release(scratch, mark);
}
