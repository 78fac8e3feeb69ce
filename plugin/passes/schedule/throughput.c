#include "passes/schedule/throughput.h"

#include "passes/schedule/issuer.h"

#include <limits.h>

// These bound the work at each place.
enum {
    EARLY_TRIED = 24,
    FILLERS_TRIED = 32,
    FILLER_REACH = 384, // in places
    PARTNERS_TRIED = 24,
    PARTNER_REACH = 96,
    LONGEST_REACH = 2048,
    MOST_REFUSALS = 4,
};

enum {
    LATENCIES_AHEAD = 2, // a load is due this far ahead, since it may come from further away
    BATCH_REACH = 3,     // once one is due, those up to this many times as far come along
    MATRIX_REACH = 512,  // in cycles
    PARTNER_WAIT = 8,    // a pair is worth waiting for an ALU result, but for no load
};

// A node that could not jump the queue is not tried again before both of these have come.
typedef struct {
    uint32_t node, place;
    int64_t time;
    bool for_room;
} Early;

// The nodes of one unit that works beside the vector ALU, in the order of the reference.
typedef struct {
    LIST(Early) nodes;
    uint32_t first; // none ahead of this one is waiting
    int64_t reach;  // in cycles
} Queue;

typedef struct {
    Issuer issuer;
    int64_t *elapsed; // by place: the cycles that the reference takes up to it, without stalls
    Queue queues[UNIT_COUNT];
} Scheduler;

static bool is_slow_load(const Graph *graph, uint32_t node) {
    return is_memory_unit(graph->instrs[node]->unit) && adjacent_count(graph->defs, node);
}

// Gathers the node and the arithmetic that it still waits for, or says when to try again.
static bool gather_group(Issuer *issuer, Early *early) {
    const Graph *graph = issuer->graph;
    const Clock *clock = &issuer->clock;
    join_group(issuer, early->node);
    for (uint32_t i = 0; i < issuer->group_size; i++) {
        if (release_of(graph, issuer->group[i]) > clock->wave.clock) {
            early->time = release_of(graph, issuer->group[i]);
            return false;
        }
        foreach_adjacent (earlier, graph->before, issuer->group[i]) {
            const Instr *instr = graph->instrs[*earlier];
            bool slow = is_slow_load(graph, *earlier) || instr->unit == UNIT_MATRIX;
            if (issuer->state[*earlier] == NODE_ISSUED) {
                // Moving a wait up would only delay everything else.
                int64_t ready = slow && clock->arrival[*earlier] > clock->wave.clock
                                    ? operands_ready(clock, issuer->group[i])
                                    : 0;
                if (ready > clock->wave.clock + clock->wave.rates->slot) {
                    early->time = ready;
                    return false;
                }
            } else if (issuer->state[*earlier] == NODE_WAITING) {
                if (slow)
                    return false;
                if (instr->writes || issuer->group_size == LARGEST_GROUP) {
                    early->place = issuer->place[*earlier] + 1;
                    return false;
                }
                join_group(issuer, *earlier);
            }
        }
    }
    return true;
}

// Starts the first node of the unit that is due, if the unit can take it by `deadline`.
static bool start_early(Scheduler *scheduler, Unit unit, int64_t deadline, int reach_factor) {
    Issuer *issuer = &scheduler->issuer;
    Queue *queue = &scheduler->queues[unit];
    int64_t horizon = scheduler->elapsed[issuer->cursor] + queue->reach * reach_factor;
    for (uint32_t i = queue->first, tried = 0; i < queue->nodes.count && tried < EARLY_TRIED; i++) {
        Early *early = &queue->nodes.items[i];
        uint32_t place = issuer->place[early->node];
        if (issuer->state[early->node] == NODE_ISSUED) {
            queue->first += i == queue->first;
            continue;
        }
        if (scheduler->elapsed[place] > horizon || place > issuer->cursor + LONGEST_REACH ||
            (!tried++ && wave_next_issue(&issuer->clock.wave, issuer->clock.timings[early->node],
                                         0) > deadline))
            return false;
        if (early->place <= issuer->cursor && early->time <= issuer->clock.wave.clock) {
            uint32_t full = gather_group(issuer, early) ? try_group(issuer) : NO_ID;
            dissolve_group(issuer);
            if (issuer->state[early->node] == NODE_ISSUED)
                return true;
            early->for_room = full != NO_ID;
            early->place = early->for_room ? full + 1 : early->place;
        }
        if (early->for_room)
            return false; // later ones must not take what it is waiting for
    }
    return false;
}

static bool try_alone(Issuer *issuer, uint32_t node) {
    join_group(issuer, node);
    return try_group(issuer) == NO_ID;
}

// Issues one later node that can run before `deadline`, while the cursor's has to wait.
static bool fill_stall(Issuer *issuer, int64_t deadline) {
    uint32_t end = MIN(issuer->graph->count, issuer->cursor + FILLER_REACH), soonest = NO_ID;
    uint32_t at = issuer->cursor;
    for (int tried = 0, refusals = 0; tried < FILLERS_TRIED && refusals < MOST_REFUSALS; tried++) {
        if ((at = next_ready(issuer, at + 1, end)) == end)
            break;
        uint32_t node = issuer->reference[at];
        int64_t start = next_issue(&issuer->clock, node);
        if (start > issuer->clock.wave.clock) {
            soonest = start < deadline ? node : soonest;
            deadline = MIN(deadline, start);
        } else if (try_alone(issuer, node)) {
            return true;
        } else {
            refusals++;
        }
    }
    return soonest != NO_ID && try_alone(issuer, soonest);
}

static bool complete_pair(Issuer *issuer) {
    const Clock *clock = &issuer->clock;
    uint32_t end = MIN(issuer->graph->count, issuer->cursor + PARTNER_REACH);
    uint32_t at = next_ready(issuer, issuer->cursor, end);
    for (int tried = 0, refusals = 0;
         at < end && tried < PARTNERS_TRIED && refusals < MOST_REFUSALS;
         tried++, at = next_ready(issuer, at + 1, end)) {
        uint32_t node = issuer->reference[at];
        if (!pairs_with_last(clock, node) ||
            operands_ready(clock, node) > clock->wave.clock + PARTNER_WAIT)
            continue;
        if (try_alone(issuer, node))
            return true;
        refusals++;
    }
    return false;
}

static void issue_one(Scheduler *scheduler) {
    static const Unit slowest_first[] = {UNIT_VMEM, UNIT_SMEM, UNIT_MATRIX, UNIT_LDS};
    Issuer *issuer = &scheduler->issuer;
    if (issuer->clock.single != NO_ID && complete_pair(issuer))
        return;
    int64_t now = issuer->clock.wave.clock;
    int64_t start = next_issue(&issuer->clock, issuer->reference[issuer->cursor]);
    const Instr *last =
        issuer->issued ? issuer->graph->instrs[issuer->result[issuer->issued - 1]] : NULL;
    for (size_t i = 0; i < COUNT_OF(slowest_first); i++) {
        Unit unit = slowest_first[i];
        // Vector loads go in runs, which the memory system serves best.
        bool in_run = last && last->unit == unit && (unit == UNIT_VMEM || unit == UNIT_SMEM);
        if (start_early(scheduler, unit, in_run ? INT64_MAX : start,
                        in_run || start > now ? BATCH_REACH : 1))
            return;
    }
    if (start <= now || !fill_stall(issuer, start))
        issue_next(issuer);
}

static void fill_queues(Arena *arena, Scheduler *scheduler, const Rates *rates) {
    const Issuer *issuer = &scheduler->issuer;
    for (uint32_t at = 0; at < issuer->graph->count; at++) {
        uint32_t node = issuer->reference[at];
        Timing timing = issuer->clock.timings[node];
        Queue *queue = &scheduler->queues[timing.unit];
        int issue = is_memory_unit(timing.unit) ? rates->slot : busy_cycles(rates, timing);
        scheduler->elapsed[at + 1] = scheduler->elapsed[at] + issue;
        if (is_slow_load(issuer->graph, node))
            queue->reach = (int64_t)LATENCIES_AHEAD * rates->latency[timing.unit];
        else if (timing.unit == UNIT_MATRIX && !rates->matrix_holds_vectors)
            queue->reach = MATRIX_REACH;
        else
            continue;
        PUSH(arena, queue->nodes, (Early){.node = node});
    }
}

RoomRange order_for_throughput(const PassContext *context, const Function *function,
                               const Graph *graph, Pressure room, const uint32_t *reference,
                               uint32_t *result) {
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Pressure budget = room;
    foreach_file (file)
        budget.regs[file] += graph->live_out.regs[file];
    Scheduler scheduler = {issuer_new(scratch, clock_new(scratch, context, function, graph),
                                      reference, budget, result),
                           .elapsed = NEW(scratch, int64_t, graph->count + 1)};
    fill_queues(scratch, &scheduler, context->rates);
    while (scheduler.issuer.cursor < graph->count)
        issue_one(&scheduler);
    RoomRange range = {room, room};
    foreach_file (file) {
        int needed = scheduler.issuer.needed.regs[file];
        if (needed > budget.regs[file])
            continue;
        range.least.regs[file] = needed ? needed - graph->live_out.regs[file] : INT_MIN;
        range.most.regs[file] = INT_MAX;
    }
    arena_release(scratch, mark);
    return range;
}
