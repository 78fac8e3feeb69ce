#include "passes/search/packing.h"

#include "analysis/live_ranges.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_VGPRS = 320, // more than there are, to see by how much an attempt misses
    SET_WORDS = MOST_VGPRS / 64,
    SPAN = 32,
    ATTEMPTS_PER_ORDER = 3,
    SHORT_LIFE = 50, // in steps of time; lives much shorter than this count alike
    RELOAD_ROOM = 2, // VGPRs left free for the values that are spilled
};

typedef struct {
    uint64_t bits[SET_WORDS];
} RegSet;

// The registers that are taken at each time. Whole spans of time are summed up, so that a long
// live range costs little more than a short one.
typedef struct {
    RegSet *at;                    // by time, but for what `throughout` has
    RegSet *throughout, *sometime; // by span
} Calendar;

typedef struct {
    uint64_t key; // the lowest is placed first
    uint32_t reg;
} Turn;

typedef struct {
    const Function *function;
    LiveRanges ranges;
    Calendar calendar;
    int limit;
    LIST(Turn) turns;
    int *places;       // by register; -1 if it has none
    uint32_t *partner; // by register: one that it is copied from or to, or NO_ID
    int *offset;       // by register: its place less its partner's, if the copy is to vanish
} Packer;

static void unite(RegSet *set, const RegSet *other) {
    for (int i = 0; i < SET_WORDS; i++)
        set->bits[i] |= other->bits[i];
}

static bool has(const RegSet *set, int reg) {
    return set->bits[reg / 64] >> reg % 64 & 1;
}

static RegSet taken_during(const Calendar *calendar, const Segment *segment) {
    RegSet taken = {0};
    for (uint32_t time = segment->begin; time < segment->end;) {
        uint32_t span = time / SPAN, stop = MIN(segment->end, (span + 1) * SPAN);
        bool whole = stop - time == SPAN;
        unite(&taken, whole ? &calendar->sometime[span] : &calendar->throughout[span]);
        for (; !whole && time < stop; time++)
            unite(&taken, &calendar->at[time]);
        time = stop;
    }
    return taken;
}

static void book(Calendar *calendar, const Segment *segment, int place) {
    int index = place / 64;
    uint64_t bit = (uint64_t)1 << place % 64;
    for (uint32_t time = segment->begin; time < segment->end;) {
        uint32_t span = time / SPAN, stop = MIN(segment->end, (span + 1) * SPAN);
        bool whole = stop - time == SPAN;
        calendar->sometime[span].bits[index] |= bit;
        calendar->throughout[span].bits[index] |= whole ? bit : 0;
        for (; !whole && time < stop; time++)
            calendar->at[time].bits[index] |= bit;
        time = stop;
    }
}

static void settle(Packer *packer, uint32_t reg, int place) {
    packer->places[reg] = place;
    foreach_segment (segment, &packer->ranges, reg)
        book(&packer->calendar, segment, place + segment->word);
}

// The places at which the register's first word cannot go.
static RegSet blocked_places(const Packer *packer, uint32_t reg) {
    RegSet blocked = {0};
    foreach_segment (segment, &packer->ranges, reg) {
        RegSet taken = taken_during(&packer->calendar, segment);
        int shift = segment->word;
        for (int i = 0; i < SET_WORDS; i++) {
            blocked.bits[i] |= taken.bits[i] >> shift;
            if (shift && i + 1 < SET_WORDS)
                blocked.bits[i] |= taken.bits[i + 1] << (64 - shift);
        }
    }
    return blocked;
}

// -1 if there is none, even beyond the limit.
static int find_place(const Packer *packer, uint32_t id) {
    const Reg *reg = &packer->function->regs.items[id];
    RegSet blocked = blocked_places(packer, id);
    int width = reg_width(reg), align = MAX(reg->align, 1);
    uint32_t partner = packer->partner[id];
    if (partner != NO_ID && packer->places[partner] >= 0) {
        int place = packer->places[partner] + packer->offset[id];
        if (place >= 0 && place + width <= packer->limit && place % align == 0 &&
            !has(&blocked, place))
            return place;
    }
    for (int place = 0; place + width <= MOST_VGPRS; place += align) {
        if (place % 64 == 0 && !~blocked.bits[place / 64])
            place += 64 - align;
        else if (!has(&blocked, place))
            return place;
    }
    return -1;
}

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->reg < b->reg ? -1 : a->reg > b->reg;
}

static int physical_place(const Reg *reg) {
    const char *digits = reg->name ? reg->name + strcspn(reg->name, "0123456789") : "";
    return (int)MIN(strtoul(digits, NULL, 10), (unsigned long)(MOST_VGPRS - reg_width(reg)));
}

static void start_calendar(Packer *packer, Arena *scratch) {
    const Function *function = packer->function;
    uint32_t spans = packer->ranges.end / SPAN + 1;
    packer->calendar = (Calendar){NEW(scratch, RegSet, packer->ranges.end),
                                  NEW(scratch, RegSet, spans), NEW(scratch, RegSet, spans)};
    memset(packer->places, 0xff, function->regs.count * sizeof *packer->places);
    for (uint32_t id = 0; id < function->regs.count; id++) {
        const Reg *reg = &function->regs.items[id];
        if (reg->file == FILE_VGPR && reg->flags & REG_PHYSICAL)
            settle(packer, id, physical_place(reg));
    }
}

// Places all registers in turn, and moves those that end up beyond the limit ahead for the next
// attempt. Returns how far beyond it the worst one is.
static int attempt(Packer *packer, Arena *scratch) {
    const Function *function = packer->function;
    ArenaMark mark = arena_mark(scratch);
    start_calendar(packer, scratch);
    Turn *early = NEW(scratch, Turn, packer->turns.count);
    uint32_t failed = 0, placed = 0;
    int beyond = 0;
    foreach_item (turn, packer->turns) {
        int place = find_place(packer, turn->reg),
            width = reg_width(&function->regs.items[turn->reg]);
        int end = place < 0 ? MOST_VGPRS + width : place + width;
        if (place >= 0)
            settle(packer, turn->reg, place);
        beyond = MAX(beyond, end - packer->limit);
        if (end > packer->limit)
            early[failed++] = *turn;
        else
            packer->turns.items[placed++] = *turn;
    }
    memmove(packer->turns.items + failed, packer->turns.items, placed * sizeof(Turn));
    memcpy(packer->turns.items, early, failed * sizeof(Turn));
    arena_release(scratch, mark);
    return beyond;
}

static void order_turns(Packer *packer, bool widest_first) {
    foreach_item (turn, packer->turns) {
        uint64_t begin = UINT32_MAX;
        foreach_segment (segment, &packer->ranges, turn->reg)
            begin = MIN(begin, segment->begin);
        uint64_t narrow =
            (uint64_t)(MAX_WORDS - reg_width(&packer->function->regs.items[turn->reg]));
        turn->key = widest_first ? narrow << 32 | begin : begin << 32 | narrow;
    }
    qsort(packer->turns.items, packer->turns.count, sizeof(Turn), compare_turns);
}

// The allocator's own measure of what it spills first: a long life with few accesses.
static void order_by_idleness(Packer *packer, Arena *scratch) {
    const Function *function = packer->function;
    double *accesses = NEW(scratch, double, function->regs.count);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            foreach_operand (operand, instr)
                accesses[operand->reg] += block->frequency;
        }
    }
    foreach_item (turn, packer->turns) {
        double life = 0;
        foreach_segment (segment, &packer->ranges, turn->reg)
            life += segment->end - segment->begin;
        life /= reg_width(&function->regs.items[turn->reg]);
        double idleness = (life + SHORT_LIFE) / accesses[turn->reg];
        memcpy(&turn->key, &idleness, sizeof turn->key); // positive doubles sort as their bits do
    }
    qsort(packer->turns.items, packer->turns.count, sizeof(Turn), compare_turns);
}

static void find_partners(Packer *packer) {
    const Function *function = packer->function;
    memset(packer->partner, 0xff, function->regs.count * sizeof *packer->partner);
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            const Operand *to = instr->operands, *from = to + 1;
            if (!(instr->flags & INSTR_COPY) || instr->operand_count != 2 ||
                reg_of(function, to)->file != FILE_VGPR ||
                reg_of(function, from)->file != FILE_VGPR)
                continue;
            int offset = (__builtin_ctzll(from->lanes) - __builtin_ctzll(to->lanes)) / 2;
            packer->partner[to->reg] = from->reg;
            packer->offset[to->reg] = offset;
            if (packer->partner[from->reg] == NO_ID) {
                packer->partner[from->reg] = to->reg;
                packer->offset[from->reg] = -offset;
            }
        }
    }
}

bool can_pack(const Function *function) {
    return function->facts.kernel && !function_has(function, INSTR_CALL | INSTR_WHOLE_WAVE);
}

static Packer packer_new(Arena *scratch, const Function *function, int limit) {
    uint32_t count = function->regs.count;
    Packer packer = {.function = function,
                     .ranges = find_live_ranges(scratch, function, FILE_VGPR),
                     .limit = MIN(limit, MOST_VGPRS),
                     .places = NEW(scratch, int, count),
                     .partner = NEW(scratch, uint32_t, count),
                     .offset = NEW(scratch, int, count)};
    find_partners(&packer);
    for (uint32_t reg = 0; reg < count; reg++) {
        if (packer.ranges.latest[reg] && !(function->regs.items[reg].flags & REG_PHYSICAL))
            PUSH(scratch, packer.turns, (Turn){.reg = reg});
    }
    return packer;
}

static void set_hints(const Packer *packer, Function *function) {
    function_own_regs(function);
    foreach_item (turn, packer->turns)
        function->regs.items[turn->reg].hint = (uint16_t)(packer->places[turn->reg] + 1);
}

int pack_vgprs(Arena *scratch, Function *function, int limit) {
    ArenaMark mark = arena_mark(scratch);
    Packer packer = packer_new(scratch, function, limit);
    int least = packer.turns.count ? MOST_VGPRS : 0;
    for (int tried = 0; least && tried < 2 * ATTEMPTS_PER_ORDER; tried++) {
        if (tried % ATTEMPTS_PER_ORDER == 0)
            order_turns(&packer, !tried);
        int beyond = attempt(&packer, scratch);
        least = MIN(least, beyond);
    }
    if (!least)
        set_hints(&packer, function);
    arena_release(scratch, mark);
    return least;
}

void pack_busiest_vgprs(Arena *scratch, Function *function, int limit) {
    ArenaMark mark = arena_mark(scratch);
    Packer packer = packer_new(scratch, function, limit - RELOAD_ROOM);
    if (packer.turns.count)
        order_by_idleness(&packer, scratch);
    start_calendar(&packer, scratch);
    foreach_item (turn, packer.turns) {
        int place = find_place(&packer, turn->reg);
        if (place >= 0 && place + reg_width(&function->regs.items[turn->reg]) <= packer.limit)
            settle(&packer, turn->reg, place);
    }
    set_hints(&packer, function);
    arena_release(scratch, mark);
}
