// Chooses the values to make again: the cheapest first, for as long as there is an overflow.
#include "passes/sink/plan.h"

#include <math.h>
#include <stdlib.h>

// A move that costs nothing still ranks behind one that also costs nothing and frees more.
#define LEAST_COST 0.05
#define LEAST_GAIN 0.3
#define CHEAP_SLOTS 2.0
// Prices within this factor of each other count as alike, and the earlier stage then goes first.
#define PRICE_CLASS 4.0

typedef struct {
    const Access *def;
    uint32_t depth;
    Stage stage;
    int price_class;
    double price; // cost for each register freed across the whole overflow
} Candidate;

typedef struct {
    Round *round;
    Plan plan; // the one being looked at
    LIST(Candidate) candidates;
    LIST(Slice) accepted;
    bool *taken; // by position of the definition
} Chooser;

static Stage stage_of(const Round *round, const Plan *plan) {
    Stage stage = STAGE_COPIES;
    foreach_item (slice, plan->slices) {
        for (uint32_t i = 0; i < slice->step_count; i++) {
            if (round->layout->positions[slice->steps[i]].instr->flags & INSTR_COPY)
                continue;
            stage = MAX(stage, slice->cost <= CHEAP_SLOTS * plan->words ? STAGE_CHEAP : STAGE_ALL);
        }
    }
    return stage;
}

static bool crosses_overflow(const Round *round, uint32_t reg, const Access *def) {
    const Reg *info = &round->function->regs.items[reg];
    if (info->flags & REG_PHYSICAL || info->file == FILE_NONE ||
        def->last == def->operand->effective)
        return false;
    const int64_t *area = round->area[info->file];
    return round->regs[reg].end > def->at && area[round->regs[reg].end] > area[def->at + 1];
}

static Refusal try_plan(Chooser *chooser, const Access *def, uint32_t depth) {
    Plan *plan = &chooser->plan;
    plan->def = def;
    plan->depth = depth;
    Refusal refusal = make_plan(chooser->round, plan);
    return !refusal && plan->slices.count && plan->gain < LEAST_GAIN ? REFUSED_NO_GAIN : refusal;
}

static bool is_viable(Chooser *chooser, const Access *def, uint32_t depth) {
    return !try_plan(chooser, def, depth) && chooser->plan.slices.count && chooser->plan.area;
}

// A deeper level is worth a candidate only if it clears more of the overflow.
static void add_candidates(Chooser *chooser, const Access *def, uint32_t deepest, float *demand) {
    const Round *round = chooser->round;
    int64_t area = 0;
    for (uint32_t depth = 0; depth <= deepest; depth++) {
        if (!is_viable(chooser, def, depth) || chooser->plan.area <= area)
            continue;
        const Slice *slice = &chooser->plan.slices.items[0];
        for (uint32_t i = 0; !area && i < slice->kept_count; i++)
            demand[slice->kept[i].reg]++;
        area = chooser->plan.area;
        PUSH(round->arena, chooser->candidates,
             (Candidate){.def = def, .depth = depth, .stage = STAGE_ALL});
    }
}

// The low add of a carry pair is one reader of its source, but both halves need that.
static bool feeds_one_half(const Layout *layout, uint32_t reg) {
    Accesses uses = layout->uses[reg];
    if (uses.end - uses.begin != 1)
        return false;
    foreach_def (def, layout->positions[uses.begin->at].instr)
        return def->lanes != reg_of(layout->function, def)->lanes;
    return false;
}

// Keeping a source alive pays only if several values share it. At first each of its readers is
// taken to be such a value; the plans that result say how many really are.
static void find_candidates(Chooser *chooser) {
    Round *round = chooser->round;
    const Layout *layout = round->layout;
    uint32_t regs = round->function->regs.count;
    float *demand = NEW(round->arena, float, regs);
    for (uint32_t reg = 0; reg < regs; reg++)
        round->regs[reg].sharers += (float)feeds_one_half(layout, reg);
    for (uint32_t reg = 0; reg < regs; reg++) {
        uint32_t deepest = NO_ID;
        for (const Access *def = layout->defs[reg].begin; def < layout->defs[reg].end; def++) {
            if (!crosses_overflow(round, reg, def) || refusal_to_repeat(round, def->at))
                continue;
            deepest = deepest == NO_ID ? deepest_use(layout, reg) : deepest;
            add_candidates(chooser, def, deepest, demand);
        }
    }
    for (uint32_t reg = 0; reg < regs; reg++)
        round->regs[reg].sharers = MAX(demand[reg], 1);
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->price_class != b->price_class)
        return a->price_class - b->price_class;
    if (a->stage != b->stage)
        return (int)a->stage - (int)b->stage;
    if (a->price != b->price)
        return a->price < b->price ? -1 : 1;
    if (a->def != b->def) // the last instruction first, so that chains follow
        return a->def->at > b->def->at || (a->def->at == b->def->at && a->def < b->def) ? -1 : 1;
    return (int)a->depth - (int)b->depth;
}

static void rank_candidates(Chooser *chooser) {
    const Round *round = chooser->round;
    const Plan *plan = &chooser->plan;
    uint32_t kept = 0;
    foreach_item (candidate, chooser->candidates) {
        if (!is_viable(chooser, candidate->def, candidate->depth))
            continue;
        double share = (double)plan->area / (double)round->area[plan->file][round->layout->count];
        candidate->price = MAX(plan->cost, LEAST_COST) / (plan->gain * share);
        candidate->price_class = ilogb(candidate->price) / ilogb(PRICE_CLASS);
        candidate->stage = stage_of(round, plan);
        chooser->candidates.items[kept++] = *candidate;
    }
    chooser->candidates.count = kept;
    if (kept)
        qsort(chooser->candidates.items, kept, sizeof(Candidate), compare_candidates);
}

static void keep_sources(Round *round, const Slice *slice) {
    for (uint32_t i = 0; i < slice->kept_count; i++) {
        const KeptSource *kept = &slice->kept[i];
        RegState *state = &round->regs[kept->reg];
        RegFile file = round->function->regs.items[kept->reg].file;
        uint32_t from = kept->from, until = live_until(round->layout, from, slice->site);
        if (state->kept_from <= from && from <= state->kept_until &&
            !(kept->lanes & ~state->kept_lanes))
            from = state->kept_until; // an earlier slice of the same plan has paid for that much
        else
            state->kept_from = state->kept_until = from;
        if (file != FILE_NONE)
            range_add(&round->excess[file], from, until, count_words(kept->lanes));
        state->kept_lanes |= kept->lanes;
        state->kept_until = MAX(state->kept_until, until);
    }
    for (uint32_t i = 0; i < slice->step_count; i++) {
        foreach_use (use, round->layout->positions[slice->steps[i]].instr) {
            if (use->reg != slice->reg && is_read_from_outside(round, slice, use, slice->steps[i]))
                PUSH(round->arena, round->regs[use->reg].new_reads, slice->site);
        }
    }
}

static void accept_plan(Chooser *chooser, Stage stage) {
    Round *round = chooser->round;
    const Plan *plan = &chooser->plan;
    const Instr *instr = round->layout->positions[plan->def->at].instr;
    chooser->taken[plan->def->at] = true;
    round->regs[plan->def->operand->reg].local |= plan->local;
    foreach_item (hole, plan->holes) {
        range_add(&round->excess[plan->file], hole->begin, hole->end, -plan->words);
        PUSH(round->arena, round->regs[plan->def->operand->reg].holes, *hole);
    }
    foreach_item (slice, plan->slices) {
        keep_sources(round, slice);
        PUSH(round->arena, chooser->accepted, *slice);
    }
    const Slice *first = &plan->slices.items[0];
    const Layout *layout = round->layout;
    if (round->moves)
        record_move(
            round,
            (SinkMove){.loc = source_of_value(layout, plan->def),
                       .opcode = instr->name,
                       .file = plan->file,
                       .stage = (int)stage,
                       .depth = (int)loop_of(layout->cfg, block_at(layout, first->site))->depth,
                       .places = (int)plan->slices.count,
                       .chain = (int)first->step_count,
                       .freed = plan->words,
                       .cost = plan->cost});
}

static int compare_slices(const void *left, const void *right) {
    const Slice *a = left, *b = right;
    if (a->site != b->site)
        return a->site < b->site ? -1 : 1;
    if (a->steps[0] != b->steps[0])
        return a->steps[0] < b->steps[0] ? -1 : 1;
    return a->reg < b->reg ? -1 : a->reg > b->reg;
}

// At each site, values come in their original order, so that one can feed the next. The parts of
// one register are made together.
static void emit_accepted(Chooser *chooser) {
    Slice *slices = chooser->accepted.items;
    uint32_t count = chooser->accepted.count;
    if (count)
        qsort(slices, count, sizeof(Slice), compare_slices);
    enum { PART_SEARCH = 64 };
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        for (uint32_t i = end; i < MIN(count, first + PART_SEARCH); i++) {
            if (slices[i].site != slices[first].site)
                break;
            if (slices[i].reg != slices[first].reg)
                continue;
            Slice part = slices[i];
            for (uint32_t at = i; at > end; at--)
                slices[at] = slices[at - 1];
            slices[end++] = part;
        }
        emit_slices(chooser->round, slices + first, end - first);
    }
}

// The plan knows nothing of the reads that this round has added. The next round will.
static bool must_wait(const Round *round, const Plan *plan) {
    const IdList *reads = &round->regs[plan->def->operand->reg].new_reads;
    if (plan->local)
        return reads->count;
    foreach_item (site, *reads) {
        foreach_item (hole, plan->holes) {
            if (hole->begin <= *site && *site < hole->end)
                return true;
        }
    }
    return false;
}

// Plans again, because earlier moves may have cleared some of the overflow.
static bool try_to_accept(Chooser *chooser, SinkState *state, const Access *def, uint32_t depth) {
    Round *round = chooser->round;
    if (chooser->taken[def->at] || !is_viable(chooser, def, depth) ||
        must_wait(round, &chooser->plan))
        return false;
    bool copy = round->layout->positions[def->at].instr->flags & INSTR_COPY;
    Stage stage = stage_of(round, &chooser->plan);
    if (state->most_cost > 0 && chooser->plan.cost > state->most_cost * chooser->plan.gain)
        return false;
    if (copy && stage == STAGE_COPIES) {
        if (!state->copies_left)
            return false;
        state->copies_left--;
    }
    state->dearest = MAX(state->dearest, chooser->plan.cost / chooser->plan.gain);
    accept_plan(chooser, stage);
    return true;
}

// Half of an aligned pair is of little use to others while the other half stays, so that follows.
static void complete_pair(Chooser *chooser, SinkState *state, const Candidate *half) {
    enum { NEAR = 2 };
    const Round *round = chooser->round;
    uint32_t reg = half->def->operand->reg;
    const Reg *info = &round->function->regs.items[reg];
    if (info->file != FILE_VGPR || info->align < 2 || reg_width(info) != 2)
        return;
    Accesses defs = round->layout->defs[reg];
    Lanes other = info->lanes & ~(half->def->operand->effective & ~half->def->last);
    const Access *def = half->def - MIN(half->def - defs.begin, NEAR);
    for (; def < defs.end && def - half->def <= NEAR; def++) {
        if (def->operand->effective & ~def->last & other && !refusal_to_repeat(round, def->at))
            try_to_accept(chooser, state, def, half->depth);
    }
}

void rematerialize(Round *round, SinkState *state) {
    Chooser chooser = {.round = round, .taken = NEW(round->arena, bool, round->layout->count)};
    find_candidates(&chooser);
    rank_candidates(&chooser);
    foreach_item (candidate, chooser.candidates) {
        if (try_to_accept(&chooser, state, candidate->def, candidate->depth))
            complete_pair(&chooser, state, candidate);
    }
    emit_accepted(&chooser);
}

static const char *const refusal_names[REFUSAL_COUNT][2] = {
    [REFUSED_MEMORY] = {"MemoryMayChange", "loaded from memory that may change"},
    [REFUSED_EFFECTS] = {"NotRepeatable", "made by an instruction that cannot be repeated"},
    [REFUSED_THREADS] = {"DependsOnExec", "made or read in a way that depends on exec"},
    [REFUSED_PHI] = {"MergesWithOthers", "merged with other values at a join or around a loop"},
    [REFUSED_OVERWRITTEN] = {"SourceGone", "made from a source that is gone by then"},
    [REFUSED_FLAGS] = {"FlagsLive", "made in a way that overwrites scc or vcc while it is live"},
    [REFUSED_DIVERGENT_LOOP] = {"LeavesLoop", "made from a scalar that changes in a loop which "
                                              "threads may leave at different times"},
    [REFUSED_PROLOGUE] = {"NoPlace", "read ahead of the instruction that restores exec"},
    [REFUSED_HAND_SCHEDULED] = {"HandScheduled",
                                "made in a block scheduled by hand, or loaded for one"},
    [REFUSED_NO_GAIN] = {"NoGain", "made from sources that would hold as many registers"},
    [REFUSED_COPY_LIMIT] = {"CopyLimit", "copies beyond -spillway-sink-copy-limit"},
};

static Refusal refusal_for(Chooser *chooser, const SinkState *state, const Access *def) {
    Round *round = chooser->round;
    if (round_merged_lanes(round, def->operand->reg) & def->operand->effective)
        return REFUSED_PHI;
    Refusal refusal = refusal_to_repeat(round, def->at);
    if (!refusal)
        refusal = try_plan(chooser, def, NO_ID);
    if (refusal || !chooser->plan.slices.count)
        return refusal;
    return !state->copies_left && stage_of(round, &chooser->plan) == STAGE_COPIES
               ? REFUSED_COPY_LIMIT
               : REFUSED_NO_GAIN;
}

static void remark_on_peak(Chooser *chooser, const SinkState *state, RegFile file) {
    const Round *round = chooser->round;
    const Layout *layout = round->layout;
    uint32_t peak = peak_position(layout, file);
    bool shared = false;
    struct {
        int words;
        const Access *example;
    } totals[REFUSAL_COUNT] = {0};
    for (uint32_t reg = 0; reg < round->function->regs.count; reg++) {
        const Reg *info = &round->function->regs.items[reg];
        if (info->file != file || info->flags & REG_PHYSICAL || round->regs[reg].end <= peak)
            continue;
        Lanes rest = info->lanes;
        for (const Access *def = access_from(layout->defs[reg], peak);
             rest && def > layout->defs[reg].begin;) {
            def--;
            Lanes lanes = def->operand->effective & ~def->last & rest;
            rest &= ~def->operand->effective;
            Refusal refusal = lanes ? refusal_for(chooser, state, def) : REFUSED_NOTHING;
            totals[refusal].words += words_in_sum(info, lanes, &shared);
            if (!totals[refusal].example || !source_of_value(layout, totals[refusal].example))
                totals[refusal].example = def;
        }
    }
    for (Refusal refusal = REFUSED_NOTHING + 1; refusal < REFUSAL_COUNT; refusal++) {
        if (totals[refusal].words)
            remark(round->context->remarks, REMARK_MISSED, SINK_PASS, refusal_names[refusal][0],
                   source_of_value(layout, totals[refusal].example),
                   "left {Registers:d} {File:s}(s) live across the peak, such as the result of "
                   "{Instruction:s}: {Reason:s}",
                   totals[refusal].words, file_name(file),
                   layout->positions[totals[refusal].example->at].instr->name,
                   refusal_names[refusal][1]);
    }
}

void remark_on_refusals(Round *round, const SinkState *state) {
    Chooser chooser = {.round = round};
    foreach_file (file) {
        if (round->area[file][round->layout->count])
            remark_on_peak(&chooser, state, file);
    }
}
