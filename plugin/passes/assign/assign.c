// Live ranges are placed one by one, each where it saves most copies and breaks fewest pairs, and
// otherwise as low as it can go. Those that find no place evict others, or else go first in the
// next attempt.
#include "passes/assign.h"

#include "passes/assign/assigner.h"
#include "target/dual_issue.h"
#include "target/opcodes.h"

#include <stdlib.h>
#include <string.h>

enum {
    ATTEMPTS_PER_ORDER = 3,
    NEAR_MISS = 6, // in registers; another attempt in the same order makes up for no more
    BANKS = 4,
    MOST_COPIES_WEIGHED = 16,
};

static void settle(Assigner *assigner, uint32_t reg, int place) {
    assigner->places[reg] = place;
    foreach_segment (segment, &assigner->ranges, reg)
        take_place(&assigner->interference, place + segment->word * assigner->split,
                   places_per_word(assigner, reg), segment->begin, segment->end);
}

Places blocked_places(const Assigner *assigner, uint32_t reg) {
    Places blocked = {0}, taken;
    const Segment *last = NULL; // the words of a tuple mostly share their times
    foreach_segment (segment, &assigner->ranges, reg) {
        if (!last || last->begin != segment->begin || last->end != segment->end)
            taken = find_taken(&assigner->interference, segment->begin, segment->end);
        last = segment;
        for (int half = 0; half < places_per_word(assigner, reg); half++)
            add_shifted(&blocked, &taken, segment->word * assigner->split + half);
    }
    return blocked;
}

typedef struct {
    float by_bank[BANKS]; // pairs that would break
    struct {
        int place;
        float saved;
    } copies[MOST_COPIES_WEIGHED];
    int copy_count;
} Stakes;

static Stakes weigh_preferences(const Assigner *assigner, uint32_t reg) {
    Stakes stakes = {0};
    foreach_preference (preference, &assigner->preferences, reg) {
        if (assigner->places[preference->other] < 0)
            continue;
        int word = assigner->places[preference->other] / assigner->split + preference->offset;
        for (int bank = 0; preference->banks && assigner->minds_banks && bank < BANKS; bank++)
            stakes.by_bank[bank] += (bank - word) % preference->banks ? 0 : preference->weight;
        if (preference->banks || is_half(reg_at(assigner, reg)))
            continue;
        int i = 0;
        while (i < stakes.copy_count && stakes.copies[i].place != word * assigner->split)
            i++;
        if (i == MOST_COPIES_WEIGHED)
            continue;
        stakes.copy_count = MAX(stakes.copy_count, i + 1);
        stakes.copies[i].place = word * assigner->split;
        stakes.copies[i].saved += preference->weight;
    }
    return stakes;
}

// -1 if there is none, even beyond the limit.
static int find_place(const Assigner *assigner, uint32_t reg) {
    Places blocked = blocked_places(assigner, reg);
    Stakes stakes = weigh_preferences(assigner, reg);
    int width = width_of(assigner, reg), best = -1;
    int align = alignment_of(assigner, reg);
    float least = 0, floor = stakes.by_bank[0];
    for (int bank = 1; bank < BANKS; bank++)
        floor = MIN(floor, stakes.by_bank[bank]);
    for (int place = 0; place + width <= assigner->room; place += align) {
        if (best >= 0 && (least <= floor || place + width > assigner->limit))
            break;
        float cost = stakes.by_bank[place / assigner->split % BANKS];
        if (place % 64 == 0 && !~blocked.bits[place / 64]) {
            place += 64 - align;
        } else if (!has_place(&blocked, place) && (best < 0 || cost < least)) {
            best = place;
            least = cost;
        }
    }
    for (int i = 0; i < stakes.copy_count; i++) {
        int place = stakes.copies[i].place;
        if (place < 0 || place + width > assigner->limit || place % align ||
            has_place(&blocked, place))
            continue;
        float cost = stakes.by_bank[place / assigner->split % BANKS] - stakes.copies[i].saved;
        best = cost < least ? place : best;
        least = MIN(cost, least);
    }
    return best;
}

static void take_masked(Assigner *assigner, const RegMask *mask, uint32_t begin, uint32_t end) {
    for (int place = 0; assigner->file == FILE_VGPR && place < assigner->room; place++) {
        if (mask_has(mask, (unsigned)(place / assigner->split)))
            take_place(&assigner->interference, place, 1, begin, end);
    }
}

static void start_attempt(Assigner *assigner, Arena *scratch) {
    const Function *function = assigner->function;
    assigner->interference = interference_new(scratch, assigner->ranges.end, assigner->room);
    memset(assigner->places, 0xff, function->regs.count * sizeof *assigner->places);
    for (uint32_t id = 0; id < function->regs.count && reg_at(assigner, id)->flags & REG_PHYSICAL;
         id++) {
        if (reg_at(assigner, id)->file == assigner->file)
            settle(assigner, id, (int)physical_place(reg_at(assigner, id)) * assigner->split);
    }
    foreach_item (time, assigner->ranges.calls)
        take_masked(assigner, &function->facts.clobbered_vgprs, *time, *time + 1);
    if (assigner->spares_saved)
        take_masked(assigner, &function->facts.saved_vgprs, 0, assigner->ranges.end);
}

static bool repair(Assigner *assigner, Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    size_t regs = assigner->function->regs.count;
    int *failed = assigner->places, *places = DUPLICATE(scratch, int, failed, regs);
    assigner->places = NEW(scratch, int, regs);
    start_attempt(assigner, scratch);
    bool repaired = place_by_eviction(scratch, assigner, places);
    assigner->places = repaired ? memcpy(failed, places, regs * sizeof *places) : failed;
    arena_release(scratch, mark);
    return repaired;
}

// Returns how many places beyond the limit the worst register is.
static int attempt(Assigner *assigner, Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    start_attempt(assigner, scratch);
    Turn *early = NEW(scratch, Turn, assigner->turns.count);
    uint32_t failed = 0, placed = 0;
    int beyond = 0;
    foreach_item (turn, assigner->turns) {
        int place = find_place(assigner, turn->reg);
        int end = (place < 0 ? assigner->room : place) + width_of(assigner, turn->reg);
        if (place >= 0)
            settle(assigner, turn->reg, place);
        beyond = MAX(beyond, end - assigner->limit);
        if (end > assigner->limit)
            early[failed++] = *turn;
        else
            assigner->turns.items[placed++] = *turn;
    }
    memmove(assigner->turns.items + failed, assigner->turns.items, placed * sizeof(Turn));
    memcpy(assigner->turns.items, early, failed * sizeof(Turn));
    arena_release(scratch, mark);
    return beyond;
}

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->reg < b->reg ? -1 : a->reg > b->reg;
}

typedef enum { WIDEST_FIRST, EARLIEST_FIRST, LARGEST_FIRST, ORDER_COUNT } TurnOrder;

static void order_turns(Assigner *assigner, TurnOrder order) {
    foreach_item (turn, assigner->turns) {
        uint64_t begin = UINT32_MAX, area = 0;
        foreach_segment (segment, &assigner->ranges, turn->reg) {
            begin = MIN(begin, segment->begin);
            area += segment->end - segment->begin;
        }
        uint64_t narrow = (uint64_t)(2 * MAX_WORDS - width_of(assigner, turn->reg));
        turn->key = order == WIDEST_FIRST     ? narrow << 32 | begin
                    : order == EARLIEST_FIRST ? begin << 32 | narrow
                                              : narrow << 40 | (((uint64_t)1 << 40) - 1 - area);
    }
    qsort(assigner->turns.items, assigner->turns.count, sizeof(Turn), compare_turns);
}

static Assigner assigner_new(const PassContext *context, const Function *function, RegFile file,
                             int limit) {
    Arena *scratch = context->scratch;
    Assigner assigner = {.function = function, .file = file, .split = 1};
    bool any = false;
    foreach_item (reg, function->regs) {
        any |= reg->file == file && !(reg->flags & REG_PHYSICAL);
        assigner.split = file == FILE_VGPR && is_half(reg) ? 2 : assigner.split;
    }
    if (!any)
        return assigner;
    assigner.ranges = find_live_ranges(scratch, function, context->cfg->order, file);
    assigner.preferences = find_preferences(scratch, function, file);
    assigner.limit = MAX(0, MIN(limit, REGS_IN_FILE)) * assigner.split;
    assigner.room = assigner.limit + SPARE_REGS * assigner.split;
    assigner.places = NEW(scratch, int, function->regs.count);
    for (uint32_t reg = 0; reg < function->regs.count; reg++) {
        if (assigner.ranges.latest[reg] && !(function->regs.items[reg].flags & REG_PHYSICAL))
            PUSH(scratch, assigner.turns, (Turn){.reg = reg});
    }
    return assigner;
}

static void set_hints(const Assigner *assigner, Function *function) {
    foreach_item (turn, assigner->turns) {
        int place = assigner->places[turn->reg];
        place = is_within_limit(assigner, turn->reg, place) ? place : -1;
        function->regs.items[turn->reg].hint =
            (uint16_t)(place < 0 ? 0 : place / assigner->split + 1);
        function->regs.items[turn->reg].high = place > 0 && place % assigner->split;
    }
}

// Returns how many registers the best attempt lacked.
static int place_all(Assigner *assigner, Arena *scratch, bool dual_issue) {
    const Facts *facts = &assigner->function->facts;
    bool saves = memcmp(&facts->saved_vgprs, &(RegMask){0}, sizeof(RegMask)) != 0;
    int least = assigner->turns.count ? MOST_PLACES : 0, *best = assigner->places;
    size_t regs = assigner->function->regs.count;
    assigner->places = NEW(scratch, int, least ? regs : 0);
    // A first round affords what is only nice to have.
    int first_round = dual_issue || saves ? -1 : 0, near = NEAR_MISS * assigner->split;
    for (int round = first_round; least && round < ORDER_COUNT; round++) {
        if (!round && first_round && !saves && least > near)
            continue;
        assigner->minds_banks = assigner->spares_saved = round < 0;
        order_turns(assigner, (TurnOrder)MAX(round, 0));
        int beyond = MOST_PLACES;
        for (int tried = 0, last = beyond + 1; least && beyond < last && tried < ATTEMPTS_PER_ORDER;
             tried++) {
            last = beyond;
            beyond = attempt(assigner, scratch);
            // Eviction is dear, and does best where the wide tuples are already in place.
            if (beyond && !tried && round == first_round && repair(assigner, scratch))
                beyond = 0;
            if (beyond < least)
                memcpy(best, assigner->places, regs * sizeof *best);
            least = MIN(least, beyond);
            if (beyond > near)
                break;
        }
    }
    assigner->places = best;
    return (least + assigner->split - 1) / assigner->split;
}

static bool split_the_rest(const PassContext *context, Assigner *assigner, Function *function) {
    Arena *scratch = context->scratch;
    int *places = assigner->places;
    assigner->places = NEW(scratch, int, function->regs.count);
    start_attempt(assigner, scratch);
    IdList homeless = {0};
    foreach_item (turn, assigner->turns) {
        if (is_within_limit(assigner, turn->reg, places[turn->reg]))
            settle(assigner, turn->reg, places[turn->reg]);
        else
            PUSH(scratch, homeless, turn->reg);
    }
    int copies = split_ranges(context, assigner, function, homeless);
    if (copies < 0) {
        assigner->places = places;
        return false;
    }
    remark(context->remarks, REMARK_PASSED, pass_table[PASS_ASSIGN].remark_name, "Split", NULL,
           "split {Ranges:d} live range(s) that had no place, with {Copies:d} move(s)",
           (int)homeless.count, copies);
    return true;
}

static void remark_on_assignment(const PassContext *context, const Function *function) {
    int copies = 0, pairs = 0, vgprs = 0;
    foreach_item (reg, function->regs)
        vgprs =
            MAX(vgprs, reg->hint && reg->file == FILE_VGPR ? reg->hint - 1 + reg_width(reg) : 0);
    foreach_block (block, function) {
        const Instr *single = NULL;
        foreach_instr (instr, block) {
            bool vanishes = is_coalesced(function, instr);
            bool paired = !vanishes && single && can_pair(function, single, instr);
            copies += vanishes;
            pairs += paired;
            single = vanishes ? single : paired ? NULL : instr;
        }
    }
    remark(context->remarks, REMARK_PASSED, pass_table[PASS_ASSIGN].remark_name, "Assigned", NULL,
           "placed all vector values in {VGPRs:d} VGPR(s): {Copies:d} move(s) can go, and "
           "{Pairs:d} pair(s) of instructions can issue together",
           vgprs, copies, pairs);
}

int assign_registers(const PassContext *context, Function *function, Pressure budget) {
    Arena *scratch = context->scratch;
    ArenaMark mark = arena_mark(scratch);
    int lacking = 0;
    function_own_regs(function);
    for (RegFile file = FILE_VGPR; file <= FILE_AGPR; file++) {
        Assigner assigner = assigner_new(context, function, file, budget.regs[file]);
        int missing = place_all(&assigner, scratch, has_dual_issue(context->target));
        if (missing && file == FILE_VGPR && split_the_rest(context, &assigner, function))
            missing = 0;
        set_hints(&assigner, function);
        lacking = MAX(lacking, missing);
        if (missing)
            remark(context->remarks, REMARK_MISSED, pass_table[PASS_ASSIGN].remark_name, "NoPlace",
                   NULL,
                   "left some values to LLVM: the best placement that was found needs "
                   "{Missing:d} more {File:s}(s) than the budget of {Budget:d}",
                   missing, file_name(file), budget.regs[file]);
    }
    if (!lacking && context->remarks)
        remark_on_assignment(context, function);
    arena_release(scratch, mark);
    return lacking;
}
