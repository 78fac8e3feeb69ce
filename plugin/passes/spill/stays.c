// Neighbouring words that come and go at about the same times share one wider access. That takes
// one trip to memory in place of several.
#include "passes/spill/pieces.h"

enum { WIDEST = 4, FARTHEST_APART = 16 }; // in words, and in steps of time

static StayList find_stays(Arena *arena, const Piece *piece) {
    StayList stays = {0};
    const PieceAccess *end = piece->accesses.items + piece->accesses.count;
    Stay stay = {0};
    foreach_item (access, piece->accesses) {
        if (!stay.first)
            stay = (Stay){.first = access->time,
                          .span = access->span,
                          .block = access->block,
                          .reloads = access->reads};
        stay.last = access->time;
        stay.store = access->writes ? access->time : stay.store;
        if (!access->gap_behind && access + 1 < end && access[1].span == access->span)
            continue;
        stay.store = access->live_behind ? stay.store : 0;
        PUSH(arena, stays, stay);
        stay.first = 0;
    }
    return stays;
}

static bool are_close(uint32_t a, uint32_t b) {
    return MAX(a, b) - MIN(a, b) <= FARTHEST_APART;
}

static bool move_together(const Piece *low, const Piece *high) {
    int words = count_words(low->lanes);
    if (!high->spilled || low->reg != high->reg || high->lanes != low->lanes << 2 * words ||
        __builtin_ctzll(low->lanes) % (4 * words) || low->stays.count != high->stays.count)
        return false;
    for (uint32_t i = 0, end = 0; i < low->stays.count; i++) {
        const Stay *a = &low->stays.items[i], *b = &high->stays.items[i];
        if (a->span != b->span || a->reloads != b->reloads || !a->store != !b->store ||
            (a->reloads && !are_close(a->first, b->first)) || !are_close(a->store, b->store) ||
            MIN(a->first, b->first) <= end)
            return false;
        end = MAX(a->last, b->last);
    }
    return true;
}

static void absorb(Piece *low, Piece *high) {
    for (uint32_t i = 0; i < low->stays.count; i++) {
        Stay *a = &low->stays.items[i];
        const Stay *b = &high->stays.items[i];
        a->first = MIN(a->first, b->first);
        a->last = MAX(a->last, b->last);
        a->store = MAX(a->store, b->store);
    }
    low->lanes |= high->lanes;
    low->hull =
        (Interval){MIN(low->hull.begin, high->hull.begin), MAX(low->hull.end, high->hull.end)};
    high->spilled = false;
}

void plan_stays(Arena *arena, Pieces *pieces) {
    foreach_item (piece, pieces->pieces)
        piece->stays = piece->spilled ? find_stays(arena, piece) : (StayList){0};
    for (int words = 1; words < WIDEST; words *= 2) {
        Piece *low = NULL;
        foreach_item (piece, pieces->pieces) {
            if (low && count_words(low->lanes) == words && move_together(low, piece))
                absorb(low, piece);
            low = piece->spilled ? piece : low;
        }
    }
}
