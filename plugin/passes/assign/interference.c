#include "passes/assign/interference.h"

enum { SPAN = 32 };

Interference interference_new(Arena *arena, uint32_t times, int places) {
    int words = (places + 63) / 64;
    size_t spans = (size_t)(times / SPAN + 1) * words;
    return (Interference){words, NEW(arena, uint64_t, (size_t)times *words),
                          NEW(arena, uint64_t, spans), NEW(arena, uint64_t, spans)};
}

void take_place(Interference *interference, int place, int count, uint32_t begin, uint32_t end) {
    size_t words = (size_t)interference->words, index = (size_t)place / 64;
    uint64_t bit = (((uint64_t)1 << count) - 1) << place % 64;
    for (uint32_t time = begin; time < end && index < words;) {
        uint32_t span = time / SPAN, stop = MIN(end, (span + 1) * SPAN);
        bool whole = stop - time == SPAN;
        interference->sometime[span * words + index] |= bit;
        interference->throughout[span * words + index] |= whole ? bit : 0;
        for (; !whole && time < stop; time++)
            interference->at[time * words + index] |= bit;
        time = stop;
    }
}

static void unite(Places *places, const uint64_t *sets, size_t index, size_t words) {
    for (size_t i = 0; i < words; i++)
        places->bits[i] |= sets[index * words + i];
}

Places find_taken(const Interference *interference, uint32_t begin, uint32_t end) {
    size_t words = (size_t)interference->words;
    Places taken = {0};
    for (uint32_t time = begin; time < end;) {
        uint32_t span = time / SPAN, stop = MIN(end, (span + 1) * SPAN);
        bool whole = stop - time == SPAN;
        unite(&taken, whole ? interference->sometime : interference->throughout, span, words);
        for (; !whole && time < stop; time++)
            unite(&taken, interference->at, time, words);
        time = stop;
    }
    return taken;
}

void add_shifted(Places *places, const Places *taken, int shift) {
    for (size_t i = 0; i < COUNT_OF(places->bits); i++) {
        places->bits[i] |= taken->bits[i] >> shift;
        if (shift && i + 1 < COUNT_OF(places->bits))
            places->bits[i] |= taken->bits[i + 1] << (64 - shift);
    }
}
