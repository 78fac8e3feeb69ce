// A local search from a placement that nearly fits. A range without a place takes the one whose
// holders are easiest to move, and they look for theirs in turn. Each eviction makes a range harder
// to move again, so the search does not go in circles.
#include "passes/assign/assigner.h"

#include <math.h>
#include <string.h>

// Most searches that succeed at all do so within this many steps of their last progress.
enum { PATIENCE = 400 };
// Holders that may be looked at for each segment, so that the time stays linear.
enum { VISITS_PER_SEGMENT = 256 };

typedef struct {
    uint32_t begin, end, reg;
} Holder;

typedef LIST(Holder) HolderList; // in the order of time

typedef struct {
    Arena *arena;
    const Assigner *assigner;
    int *places;
    HolderList *holders; // by place
    float *weights;      // by register: how hard it is to move
    uint32_t *seen, visit;
    int64_t visits_left;
    IdList homeless, victims;
} Evictor;

// The first holder that ends behind `time`.
static uint32_t holder_from(const HolderList *holders, uint32_t time) {
    uint32_t low = 0, high = holders->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (holders->items[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define foreach_place_of(holders, segment, evictor, reg, start)                                    \
    foreach_segment (segment, &(evictor)->assigner->ranges, reg)                                   \
        for (HolderList *holders = (evictor)->holders + (start) +                                  \
                                   (ptrdiff_t)(segment)->word * (evictor)->assigner->split,        \
                        *holders##_end = (holders) + places_per_word((evictor)->assigner, reg);    \
             (holders) < holders##_end; (holders)++)

static float first_weight(const Assigner *assigner, uint32_t reg) {
    double area = 0;
    foreach_segment (segment, &assigner->ranges, reg)
        area += segment->end - segment->begin;
    return (float)sqrt(area * width_of(assigner, reg));
}

// A register's own segments may overlap, where a load's unread word waits for it. So this may
// find several holders, or none. Returns a span that covers them and the segment.
static Holder take_out(HolderList *holders, uint32_t at, const Segment *segment) {
    Holder span = {segment->begin, segment->end, NO_ID};
    uint32_t end = at;
    for (; end < holders->count && holders->items[end].begin < segment->end; end++)
        span = (Holder){MIN(span.begin, holders->items[end].begin),
                        MAX(span.end, holders->items[end].end), NO_ID};
    if (end > at)
        memmove(holders->items + at, holders->items + end, (holders->count - end) * sizeof(Holder));
    holders->count -= end - at;
    return span;
}

static void move_in(Evictor *evictor, uint32_t reg, int place) {
    evictor->places[reg] = place;
    foreach_place_of (holders, segment, evictor, reg, place) {
        uint32_t at = holder_from(holders, segment->begin);
        Holder span = take_out(holders, at, segment);
        PUSH(evictor->arena, *holders, span);
        memmove(holders->items + at + 1, holders->items + at,
                (holders->count - 1 - at) * sizeof(Holder));
        holders->items[at] = (Holder){span.begin, span.end, reg};
    }
}

static void evict(Evictor *evictor, uint32_t reg) {
    foreach_place_of (holders, segment, evictor, reg, evictor->places[reg])
        take_out(holders, holder_from(holders, segment->begin), segment);
    evictor->weights[reg] += first_weight(evictor->assigner, reg) / 2;
    PUSH(evictor->arena, evictor->homeless, reg);
}

// Lists the holders in the way, and returns their weight. Stops once that reaches `enough`.
static float find_victims(Evictor *evictor, uint32_t reg, int place, float enough) {
    float weight = 0;
    evictor->visit++;
    evictor->victims.count = 0;
    foreach_place_of (holders, segment, evictor, reg, place) {
        for (uint32_t at = holder_from(holders, segment->begin);
             at < holders->count && holders->items[at].begin < segment->end; at++) {
            evictor->visits_left--;
            uint32_t other = holders->items[at].reg;
            if (evictor->seen[other] == evictor->visit)
                continue;
            evictor->seen[other] = evictor->visit;
            PUSH(evictor->arena, evictor->victims, other);
            if ((weight += evictor->weights[other]) >= enough)
                return weight;
        }
    }
    return weight;
}

static bool take_easiest_place(Evictor *evictor, uint32_t reg) {
    const Assigner *assigner = evictor->assigner;
    Places blocked = blocked_places(assigner, reg);
    float least = INFINITY;
    int best = -1;
    for (int place = 0; least > 0 && place + width_of(assigner, reg) <= assigner->limit;
         place += alignment_of(assigner, reg)) {
        float weight =
            has_place(&blocked, place) ? least : find_victims(evictor, reg, place, least);
        best = weight < least ? place : best;
        least = MIN(least, weight);
    }
    if (best < 0)
        return false;
    find_victims(evictor, reg, best, INFINITY);
    foreach_item (victim, evictor->victims)
        evict(evictor, *victim);
    move_in(evictor, reg, best);
    return true;
}

bool place_by_eviction(Arena *scratch, const Assigner *assigner, int *places) {
    uint32_t regs = assigner->function->regs.count;
    Evictor evictor = {scratch,
                       assigner,
                       places,
                       NEW(scratch, HolderList, assigner->limit),
                       NEW(scratch, float, regs),
                       .seen = NEW(scratch, uint32_t, regs),
                       .visits_left = VISITS_PER_SEGMENT *
                                      (int64_t)(assigner->ranges.segments.count + PATIENCE)};
    foreach_item (turn, assigner->turns) {
        int place = places[turn->reg];
        evictor.weights[turn->reg] = first_weight(assigner, turn->reg);
        if (!is_within_limit(assigner, turn->reg, place))
            PUSH(scratch, evictor.homeless, turn->reg);
        else
            move_in(&evictor, turn->reg, place);
    }
    uint32_t fewest = UINT32_MAX, last = 0; // steps up to which it goes on without progress
    for (uint32_t step = 0; step < evictor.homeless.count; step++) {
        if (evictor.homeless.count - step < fewest) {
            fewest = evictor.homeless.count - step;
            last = step + PATIENCE;
        }
        if (step == last || evictor.visits_left < 0 ||
            !take_easiest_place(&evictor, evictor.homeless.items[step]))
            return false;
    }
    return true;
}
