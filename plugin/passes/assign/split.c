// Splits the live ranges of one word that have found no place. Each gets the place that others need
// least, leaves it ahead of each conflict, goes from one free place to the next, and comes back
// behind the conflict. All those copies lie at points that run equally often, for the same threads.
#include "passes/assign/assigner.h"

#include "ir/pointer_map.h"
#include "target/build.h"
#include "target/moves.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SPLIT = 48, // beyond this, less pressure is the cheaper way
    HOMES_TRIED = 8,
    LEVELS_TRIED = 3, // of the branches and loops around a conflict
    MOST_CUTS = 32,   // of one range
    SAMPLE_STEP = 16,
    HOME = -1,
};

// The share of the vector ALU's work that the copies may add.
#define MOST_COPIES 0.005

typedef struct {
    uint32_t at, reg; // from this position on,
    int place;        // the value is here, or at HOME
    bool copies;      // it is live there
} Cut;

typedef struct {
    Cut cuts[MOST_CUTS];
    int count, home;
    double cost;
} Route;

typedef struct {
    Arena *arena;
    Assigner *assigner;
    const Layout *layout;
    uint64_t *levels; // by rank: a hash of the edges that pass over the block
    Places usable;
    // Of the range at hand, by position.
    uint32_t reg;
    Places *blocked;
    bool *live; // ahead of it
    LIST(Cut) cuts;
} Splitter;

// Nothing enters or leaves the code between two blocks over which the same edges pass.
static uint64_t *find_levels(Arena *arena, const Function *function, const Cfg *cfg) {
    uint64_t *levels = NEW(arena, uint64_t, function->blocks.count + 1), edges = 0;
    foreach_block (block, function) {
        uint32_t from = cfg->blocks[block_id(function, block)].rank;
        foreach_item (successor, block->successors) {
            uint32_t to = cfg->blocks[*successor].rank;
            uint64_t hash = mix_hash(mix_hash(0, ++edges), from);
            levels[from + 1] ^= hash;
            levels[to] ^= hash;
        }
    }
    for (uint32_t rank = 1; rank < function->blocks.count; rank++)
        levels[rank] ^= levels[rank - 1];
    return levels;
}

static uint64_t level_at(const Splitter *splitter, uint32_t at) {
    return splitter->levels[splitter->layout->cfg->blocks[block_at(splitter->layout, at)].rank];
}

static bool can_cut(const Splitter *splitter, uint32_t at) {
    const Layout *layout = splitter->layout;
    const Body *body = &layout->bodies[block_at(layout, at)];
    const Instr *instr = layout->positions[at].instr;
    return instr && !(instr->flags & INSTR_KEEP_ALIVE) && body->first <= at && at <= body->last &&
           !body->hand_scheduled;
}

// A position's times start with that of the block's top, or else with its read.
static uint32_t first_time(const Layout *layout, uint32_t at) {
    if (at == layout->count)
        return time_at(layout, at - 1);
    return time_at(layout, at) - (!at || !layout->positions[at - 1].instr);
}

static uint32_t position_of(const Layout *layout, uint32_t time) {
    uint32_t low = 0, high = layout->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(first_time(layout, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

static void survey_range(Splitter *splitter) {
    const Layout *layout = splitter->layout;
    const Assigner *assigner = splitter->assigner;
    splitter->blocked = NEW(splitter->arena, Places, layout->count);
    splitter->live = NEW(splitter->arena, bool, layout->count);
    foreach_segment (segment, &assigner->ranges, splitter->reg) {
        for (uint32_t at = position_of(layout, segment->begin);
             at < layout->count && first_time(layout, at) < segment->end; at++) {
            Places taken =
                find_taken(&assigner->interference, MAX(first_time(layout, at), segment->begin),
                           MIN(first_time(layout, at + 1), segment->end));
            for (int half = 0; half < assigner->split; half++)
                add_shifted(&splitter->blocked[at], &taken, half);
            splitter->live[at] |=
                segment->begin < time_at(layout, at) && time_at(layout, at) < segment->end;
        }
    }
}

// Takes the blocked places out, and returns the lowest that is left, or -1.
static int narrow(Places *free, const Places *blocked) {
    int lowest = -1;
    for (int i = (int)COUNT_OF(free->bits); i--;) {
        free->bits[i] &= ~blocked->bits[i];
        lowest = free->bits[i] ? 64 * i + __builtin_ctzll(free->bits[i]) : lowest;
    }
    return lowest;
}

static bool add_cut(const Splitter *splitter, Route *route, uint32_t at, int place) {
    if (route->count == MOST_CUTS)
        return false;
    const Layout *layout = splitter->layout;
    route->cuts[route->count++] = (Cut){at, splitter->reg, place, splitter->live[at]};
    route->cost +=
        splitter->live[at] * layout->function->blocks.items[block_at(layout, at)].frequency;
    return true;
}

// Each time to the place that stays free longest. That is free ahead of the cut too, so the copies
// at one point need no order.
static bool add_detour(const Splitter *splitter, Route *route, uint32_t from, uint32_t to) {
    uint64_t level = level_at(splitter, from);
    while (from < to) {
        Places free = splitter->usable;
        uint32_t reach = from;
        int best = -1;
        for (uint32_t at = from - (from > 0); at < to; at++) {
            int place = narrow(&free, &splitter->blocked[at]);
            if (place < 0)
                break;
            if (at + 1 == to ||
                (at >= from && can_cut(splitter, at + 1) && level_at(splitter, at + 1) == level)) {
                reach = at + 1;
                best = place;
            }
        }
        if (best < 0 || !add_cut(splitter, route, from, best))
            return false;
        from = reach;
    }
    return to == splitter->layout->count || add_cut(splitter, route, to, HOME);
}

// The first position behind `conflict` at which a detour of that level can end; or NO_ID.
static uint32_t way_back(const Splitter *splitter, int home, uint64_t level, uint32_t conflict) {
    for (uint32_t at = conflict + 1; at < splitter->layout->count; at++) {
        if (level_at(splitter, at) == level && can_cut(splitter, at) &&
            !has_place(&splitter->blocked[at - 1], home) &&
            !has_place(&splitter->blocked[at], home))
            return at;
    }
    return level ? NO_ID : splitter->layout->count;
}

// Returns the position at which the value is back, or NO_ID.
static uint32_t avoid_conflict(const Splitter *splitter, Route *route, uint32_t conflict) {
    uint32_t earliest = route->count ? route->cuts[route->count - 1].at + 1 : 0;
    uint64_t tried[LEVELS_TRIED];
    int count = 0;
    // A block's top lies ahead of its first cut.
    bool at_top = first_time(splitter->layout, conflict) < time_at(splitter->layout, conflict);
    for (uint32_t from = conflict + !at_top; from-- > earliest && count < LEVELS_TRIED;) {
        bool fresh = can_cut(splitter, from);
        for (int i = 0; i < count; i++)
            fresh &= tried[i] != level_at(splitter, from);
        if (!fresh)
            continue;
        tried[count] = level_at(splitter, from);
        uint32_t to = way_back(splitter, route->home, tried[count++], conflict);
        Route longer = *route;
        if (to != NO_ID && add_detour(splitter, &longer, from, to)) {
            *route = longer;
            return to;
        }
    }
    return NO_ID;
}

static Route route_from(const Splitter *splitter, int home, double enough) {
    Route route = {.home = home};
    for (uint32_t at = 0; at < splitter->layout->count; at++) {
        if (has_place(&splitter->blocked[at], home) &&
            ((at = avoid_conflict(splitter, &route, at)) == NO_ID || route.cost >= enough))
            return (Route){.cost = INFINITY};
    }
    return route;
}

static Route cheapest_route(const Splitter *splitter, double allowance) {
    int *conflicts = NEW(splitter->arena, int, MOST_PLACES), step = splitter->assigner->split;
    int limit = splitter->assigner->limit;
    for (uint32_t at = 0; at < splitter->layout->count; at += SAMPLE_STEP) {
        for (int place = 0; splitter->live[at] && place < limit; place += step)
            conflicts[place] += has_place(&splitter->blocked[at], place);
    }
    Route best = {.cost = INFINITY};
    for (int tried = 0; tried < HOMES_TRIED; tried++) {
        int home = 0;
        for (int place = 0; place < limit; place += step)
            home = conflicts[place] <= conflicts[home] ? place : home;
        conflicts[home] = INT32_MAX;
        Route route = route_from(splitter, home, MIN(best.cost, allowance));
        best = route.cost < best.cost ? route : best;
    }
    return best;
}

static void take_route(Splitter *splitter, const Route *route) {
    Assigner *assigner = splitter->assigner;
    assigner->places[splitter->reg] = route->home;
    for (int i = 0; i <= route->count; i++) {
        const Cut *cut = i ? &route->cuts[i - 1] : NULL;
        uint32_t begin = cut ? time_at(splitter->layout, cut->at) - 1 : 0;
        uint32_t end = i < route->count ? time_at(splitter->layout, route->cuts[i].at) : UINT32_MAX;
        int place = cut && cut->place != HOME ? cut->place : route->home;
        foreach_segment (segment, &assigner->ranges, splitter->reg)
            take_place(&assigner->interference, place, assigner->split, MAX(begin, segment->begin),
                       MIN(end, segment->end));
    }
}

static bool can_split(const Layout *layout, uint32_t reg) {
    const Accesses both[] = {layout->defs[reg], layout->uses[reg]};
    for (const Accesses *accesses = both; accesses < both + COUNT_OF(both); accesses++) {
        for (const Access *access = accesses->begin; access < accesses->end; access++) {
            const Instr *instr = layout->positions[access->at].instr;
            if (access->operand->lanes != lanes_of_words(1) || is_spill_code(instr) ||
                instr->flags & (INSTR_KEEP_ALIVE | INSTR_WALL))
                return false;
        }
    }
    return !has_cross_thread_reader(layout, reg);
}

static int compare_cuts(const void *left, const void *right) {
    const Cut *a = left, *b = right;
    return a->at != b->at ? (a->at < b->at ? -1 : 1) : a->reg < b->reg ? -1 : a->reg > b->reg;
}

// Returns how many copies it has added.
static int make_cuts(const Splitter *splitter, Function *function) {
    const Layout *layout = splitter->layout;
    uint32_t *pieces = NEW(splitter->arena, uint32_t, function->regs.count); // 1 + the register
    qsort(splitter->cuts.items, splitter->cuts.count, sizeof(Cut), compare_cuts);
    const Cut *cut = splitter->cuts.items, *end = cut + splitter->cuts.count;
    int copies = 0;
    foreach_block (block, function)
        block->instrs.count = 0;
    for (uint32_t at = 0; at < layout->count; at++) {
        Block *block = &function->blocks.items[block_at(layout, at)];
        for (; cut < end && cut->at == at; cut++) {
            uint32_t from = pieces[cut->reg] ? pieces[cut->reg] - 1 : cut->reg, to = cut->reg;
            if (cut->place != HOME) {
                to = add_reg_like(function, cut->reg);
                function->regs.items[to].hint =
                    (uint16_t)(cut->place / splitter->assigner->split + 1);
            }
            pieces[cut->reg] = to == cut->reg ? 0 : to + 1;
            if (cut->copies)
                PUSH(function->arena, block->instrs, new_split_copy(function->arena, to, from));
            copies += cut->copies;
        }
        if (layout->positions[at].instr)
            PUSH(function->arena, block->instrs,
                 instr_renamed(function->arena, layout->positions[at].instr, pieces));
    }
    remember_liveness(splitter->arena, function);
    return copies;
}

static double vector_work(const Function *function) {
    double work = 0;
    foreach_block (block, function) {
        foreach_instr (instr, block)
            work += (instr->unit == UNIT_VALU || instr->unit == UNIT_MATRIX) * instr->slots *
                    block->frequency;
    }
    return work;
}

int split_ranges(const PassContext *context, Assigner *assigner, Function *function,
                 IdList homeless) {
    Arena *scratch = context->scratch;
    bool all_words = homeless.count <= MOST_SPLIT;
    foreach_item (reg, homeless)
        all_words &= reg_at(assigner, *reg)->lanes == lanes_of_words(1);
    if (!all_words || !context->cfg->regular || function_has(function, INSTR_WHOLE_WAVE))
        return -1;
    Splitter splitter = {scratch, assigner, lay_out(scratch, function, context->cfg),
                         find_levels(scratch, function, context->cfg),
                         .cuts = {NEW(scratch, Cut, (size_t)MOST_CUTS * homeless.count), 0,
                                  MOST_CUTS * homeless.count}};
    for (int place = 0; place < assigner->limit; place += assigner->split)
        splitter.usable.bits[place / 64] |= (uint64_t)1 << place % 64;
    double allowance = context->options->max_regs ? INFINITY : MOST_COPIES * vector_work(function);
    foreach_item (reg, homeless) {
        if (!assigner->limit || splitter.layout->opaque_exec || !can_split(splitter.layout, *reg))
            return -1;
        ArenaMark mark = arena_mark(scratch);
        splitter.reg = *reg;
        survey_range(&splitter);
        Route route = cheapest_route(&splitter, allowance);
        arena_release(scratch, mark);
        if (isinf(route.cost))
            return -1;
        allowance -= route.cost;
        take_route(&splitter, &route);
        for (int i = 0; i < route.count; i++)
            PUSH(scratch, splitter.cuts, route.cuts[i]);
    }
    return make_cuts(&splitter, function);
}
