// At the highest pressure, takes the waits that clear most excess for their traffic. Within one
// block that is Belady's rule; across blocks, frequencies keep the traffic out of hot loops.
#include "passes/spill/pieces.h"

#include <stdlib.h>

// A store also takes room in scratch and in the caches, so even a cold one costs this share of an
// access in the hottest block.
#define LEAST_STORE_COST 0.05

// A share of the excess at the peak is cleared before the benefits are worked out again.
enum { ROUNDS_PER_PEAK = 4 };
// The other pieces of a register go along, unless they are worth this many times less.
enum { SIBLING_DISCOUNT = 3 };

typedef struct {
    Piece *piece;
    PieceAccess *access; // ahead of the gap; NULL for the time between spans alone
    double worth;
} Option;

typedef struct {
    const Function *function;
    Pieces *pieces;
    int limit;     // in halves
    int64_t *area; // sums of the excess up to each time
    double least_store;
} Chooser;

static double frequency_of(const Chooser *chooser, const PieceAccess *access) {
    return chooser->function->blocks.items[access->block].frequency;
}

static double store_cost(const Chooser *chooser, const PieceAccess *access) {
    return frequency_of(chooser, access) + chooser->least_store;
}

// The last write since the piece came into its register, up to `access`; or NULL.
static const PieceAccess *last_write(const Piece *piece, const PieceAccess *access) {
    while (!access->writes) {
        if (access == piece->accesses.items || access[-1].span != access->span ||
            access[-1].gap_behind)
            return NULL;
        access--;
    }
    return access;
}

static bool ends_span(const Piece *piece, const PieceAccess *access) {
    return access + 1 == piece->accesses.items + piece->accesses.count ||
           access[1].span != access->span;
}

static double cost_between_spans(const Chooser *chooser, const Piece *piece) {
    double cost = 0;
    foreach_item (access, piece->accesses) {
        if (access->reads && (access == piece->accesses.items || access[-1].span != access->span))
            cost += frequency_of(chooser, access);
        if (access->live_behind && ends_span(piece, access) && last_write(piece, access))
            cost += store_cost(chooser, access);
    }
    return cost;
}

// A store is only new if the piece is written again; otherwise it merely comes sooner.
static double cost_of_gap(const Chooser *chooser, const Piece *piece, const PieceAccess *access) {
    const PieceAccess *later = access + 1;
    while (!later->writes && !later->gap_behind && !ends_span(piece, later))
        later++;
    bool stored_anyway = !later->writes && later->live_behind;
    return frequency_of(chooser, access) +
           (last_write(piece, access) && !stored_anyway ? store_cost(chooser, access) : 0);
}

static bool covers(Interval interval, uint32_t time) {
    return interval.begin <= time && time < interval.end;
}

static double area_of(const Chooser *chooser, Interval interval) {
    return (double)(chooser->area[interval.end] - chooser->area[interval.begin]);
}

// Its worth is 0 if the piece cannot leave its register at that time.
static Option option_at(const Chooser *chooser, Piece *piece, uint32_t time) {
    Option option = {.piece = piece};
    if (!covers(piece->hull, time))
        return option;
    double benefit = 0, cost = 0;
    bool possible = false;
    foreach_item (access, piece->accesses) {
        if (!access->gap_behind && covers(gap_behind(piece, access), time)) {
            option.access = access;
            benefit = area_of(chooser, gap_behind(piece, access));
            cost = cost_of_gap(chooser, piece, access);
            possible = true;
        }
    }
    if (!piece->spilled) {
        foreach_item (interval, piece->between_spans) {
            benefit += area_of(chooser, *interval);
            possible |= covers(*interval, time);
        }
        cost += possible ? cost_between_spans(chooser, piece) : 0;
    }
    option.worth = possible ? benefit / MAX(cost, 1e-9) : 0;
    return option;
}

static void relieve(Chooser *chooser, const Piece *piece, Interval interval) {
    int halves = 2 * count_words(piece->lanes);
    for (uint32_t time = interval.begin; time < interval.end; time++)
        chooser->pieces->pressure[time] -= halves;
}

static void take(Chooser *chooser, const Option *option) {
    Piece *piece = option->piece;
    if (option->access) {
        option->access->gap_behind = true;
        relieve(chooser, piece, gap_behind(piece, option->access));
    }
    for (uint32_t i = 0; !piece->spilled && i < piece->between_spans.count; i++)
        relieve(chooser, piece, piece->between_spans.items[i]);
    piece->spilled = true;
}

// What stays of a tuple keeps it in its place, and the holes there suit few other values.
static void take_with_siblings(Chooser *chooser, Option *first, const Option *end) {
    double least = first->worth / SIBLING_DISCOUNT;
    for (Option *option = first; least > 0 && option < end; option++) {
        if (option->piece->reg == first->piece->reg && option->worth >= least) {
            take(chooser, option);
            option->worth = 0;
        }
    }
}

static int compare_options(const void *left, const void *right) {
    const Option *a = left, *b = right;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    return a->piece < b->piece ? -1 : 1;
}

// Returns the time of the highest pressure.
static uint32_t measure_excess(Chooser *chooser) {
    const int *pressure = chooser->pieces->pressure;
    uint32_t peak = 0;
    for (uint32_t time = 0; time < chooser->pieces->end; time++) {
        chooser->area[time + 1] = chooser->area[time] + MAX(0, pressure[time] - chooser->limit);
        peak = pressure[time] > pressure[peak] ? time : peak;
    }
    return peak;
}

bool choose_spills(Arena *scratch, const Function *function, Pieces *pieces, int vgprs) {
    Chooser chooser = {function, pieces, 2 * vgprs, NEW(scratch, int64_t, pieces->end + 1), 0};
    foreach_block (block, function)
        chooser.least_store = MAX(chooser.least_store, block->frequency * LEAST_STORE_COST);
    Option *options = NEW(scratch, Option, pieces->pieces.count + 1);
    for (uint32_t peak; pieces->pressure[peak = measure_excess(&chooser)] > chooser.limit;) {
        uint32_t count = 0;
        foreach_item (piece, pieces->pieces) {
            options[count] = option_at(&chooser, piece, peak);
            count += options[count].worth > 0;
        }
        if (!count)
            return false;
        qsort(options, count, sizeof *options, compare_options);
        int excess = pieces->pressure[peak] - chooser.limit;
        int enough = pieces->pressure[peak] - (excess + ROUNDS_PER_PEAK - 1) / ROUNDS_PER_PEAK;
        for (uint32_t i = 0; i < count && pieces->pressure[peak] > enough; i++)
            take_with_siblings(&chooser, options + i, options + count);
    }
    return true;
}
