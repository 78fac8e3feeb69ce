#include "passes/sink/plan.h"

enum {
    MOST_SITES = 256,
    SHORTEST_HOLE = 4, // within one block; the scheduler closes shorter ones
    FLAG_SEARCH = 8,
    TEMPORARIES = 4,
};

// The value as the uses seen so far have it.
typedef struct {
    uint32_t at;  // its definition, or the site of the last clone
    uint32_t end; // the last position at which that one is live
    bool cloned;
    bool original_read;
} Provider;

static bool is_in_body(const Layout *layout, uint32_t at) {
    const Body *body = &layout->bodies[block_at(layout, at)];
    return body->open && at >= body->first;
}

// The nearest place ahead of `at`, if possible one where scc and vcc are free.
static uint32_t site_ahead_of(const Layout *layout, uint32_t at, uint32_t after) {
    const Body *body = &layout->bodies[block_at(layout, at)];
    uint32_t nearest = MIN(at, body->last);
    for (uint32_t site = nearest; site > after && site >= body->first; site--) {
        if (!layout->positions[site].flags_live)
            return site;
        if (nearest - site == FLAG_SEARCH)
            break;
    }
    return nearest;
}

// Where a clone for the use would go: ahead of the loops that are too deep for one, or else ahead
// of the use. NO_ID if there is no such place.
static uint32_t wanted_site(const Layout *layout, const Plan *plan, uint32_t use) {
    const Cfg *cfg = layout->cfg;
    uint32_t def = plan->def->at;
    const Loop *outer = NULL;
    for (const Loop *loop = loop_of(cfg, block_at(layout, use));
         loop->depth > plan->depth && !loop_contains(cfg, loop, block_at(layout, def));
         loop = &cfg->loops.items[loop->parent])
        outer = loop;
    if (outer && !plan->local)
        use = layout->bodies[cfg->blocks[outer->header].idom].last;
    return is_in_body(layout, use) ? site_ahead_of(layout, use, def) : NO_ID;
}

static bool can_serve(const Layout *layout, const Plan *plan, Provider provider, uint32_t use) {
    uint32_t from = block_at(layout, provider.at), to = block_at(layout, use);
    return !provider.cloned || from == to || (!plan->local && dominates(layout->cfg, from, to));
}

static bool clone_helps(const Round *round, const Plan *plan, Provider provider, uint32_t site,
                        uint32_t use) {
    const Layout *layout = round->layout;
    if (site == NO_ID || site <= provider.end)
        return false;
    uint32_t served = live_until(layout, provider.at, use), cloned = live_until(layout, site, use);
    if (served > cloned && overflows(round, plan->file, cloned, served + 1))
        return true;
    if (block_at(layout, site) == block_at(layout, provider.end) &&
        site - provider.end < SHORTEST_HOLE)
        return false;
    // Values for a loop pile up toward the end of its preheader, in whatever order they are made.
    const RangeMax *excess = &round->excess[plan->file];
    if (block_at(layout, site) == block_at(layout, provider.end) && cloned > use &&
        range_max(excess, provider.end + 1, site) <=
            range_max(excess, site, site + 1) + TEMPORARIES)
        return false;
    return overflows(round, plan->file, provider.end + 1, site);
}

static void add_hole(Round *round, Plan *plan, uint32_t begin, uint32_t end) {
    if (begin >= end)
        return;
    PUSH(round->arena, plan->holes, (Hole){begin, end});
    plan->area += round->area[plan->file][end] - round->area[plan->file][begin];
}

static Refusal add_clone(Round *round, Plan *plan, Provider *provider, uint32_t site) {
    if (!precedes(round->layout, plan->def->at, site))
        return REFUSED_PROLOGUE;
    if (plan->slices.count == MOST_SITES)
        return REFUSED_NO_GAIN;
    Slice slice;
    Refusal refusal = find_slice(round, plan->def, site, &slice);
    if (refusal)
        return refusal;
    PUSH(round->arena, plan->slices, slice);
    add_hole(round, plan, provider->end + 1, site);
    plan->gain = MIN(plan->gain, plan->words - slice.price);
    plan->cost += slice.cost * frequency_at(round, site);
    *provider = (Provider){site, MAX(site, provider->end), true, provider->original_read};
    return REFUSED_NOTHING;
}

static Refusal serve_use(Round *round, Plan *plan, Provider *provider, const Access *use) {
    const Layout *layout = round->layout;
    uint32_t site = wanted_site(layout, plan, use->at);
    if (!can_serve(layout, plan, *provider, use->at) ||
        clone_helps(round, plan, *provider, site, use->at)) {
        if (site == NO_ID)
            return REFUSED_PROLOGUE;
        Refusal refusal = add_clone(round, plan, provider, site);
        if (refusal)
            return refusal;
    }
    provider->original_read |= !provider->cloned;
    provider->end = MAX(provider->end, live_until(layout, provider->at, use->at));
    return REFUSED_NOTHING;
}

// The first use that may run behind the definition, be it in a later trip of a loop.
static const Access *first_use_behind(const Layout *layout, const Access *def) {
    const Loop *loop = loop_between(layout->cfg, block_at(layout, def->at), 0);
    return access_from(layout->uses[def->operand->reg],
                       loop ? layout->starts[loop->first] : def->at + 1);
}

// A clone writes all that its steps write, so every later reader of the register might get its
// value from one. None may look at inactive threads.
static bool is_read_across_threads(const Round *round, const Plan *plan) {
    Accesses uses = round->layout->uses[plan->def->operand->reg];
    for (const Access *use = first_use_behind(round->layout, plan->def); use < uses.end; use++) {
        if (use->operand->effective &&
            !reads_own_thread(round, use->operand, use->at, plan->def->at))
            return true;
    }
    return false;
}

// A slice may write other lanes of the register too, as both adds of a carry pair do. Whoever
// reads those without the value itself gets no clone of its own, and might see another block's.
static bool leaks_other_lanes(const Layout *layout, const Plan *plan) {
    const Operand *value = plan->def->operand;
    Lanes written = 0, own = value->lanes;
    foreach_item (slice, plan->slices) {
        for (const uint32_t *at = slice->steps; at < slice->steps + slice->step_count; at++) {
            foreach_def (def, layout->positions[*at].instr) {
                Lanes lanes = def->reg == value->reg ? def->lanes : 0;
                written |= lanes;
                own &= *at > plan->def->at ? ~lanes : own;
            }
        }
    }
    Accesses uses = layout->uses[value->reg];
    for (const Access *use = first_use_behind(layout, plan->def); use < uses.end; use++) {
        Lanes read = use->operand->effective;
        if (read & written && !(read & own))
            return true;
    }
    return false;
}

// A source may have to stay alive across much more of the overflow than the holes clear.
static void weigh_kept_sources(const Round *round, Plan *plan) {
    const int64_t *area = round->area[plan->file];
    foreach_item (slice, plan->slices) {
        uint32_t until = live_until(round->layout, plan->def->at, slice->site);
        double added = 0;
        for (const KeptSource *kept = slice->kept; kept < slice->kept + slice->kept_count; kept++) {
            const RegState *source = &round->regs[kept->reg];
            if (round->function->regs.items[kept->reg].file == plan->file)
                added += (double)(area[until] - area[kept->from]) * count_words(kept->lanes) /
                         source->sharers;
        }
        plan->gain = MIN(plan->gain, plan->words - added / (double)MAX(plan->area, 1));
    }
}

Refusal make_plan(Round *round, Plan *plan) {
    const Layout *layout = round->layout;
    const Access *def = plan->def;
    const Instr *instr = layout->positions[def->at].instr;
    uint32_t reg = def->operand->reg;
    Lanes lanes = def->operand->effective & ~def->last;
    plan->file = round->function->regs.items[reg].file;
    plan->gain = plan->words = count_words(lanes);
    plan->local =
        instr->flags & INSTR_PER_THREAD && (layout->opaque_exec || plan->file == FILE_SGPR);
    plan->slices.count = plan->holes.count = 0;
    plan->cost = 0;
    plan->area = 0;
    if (round_merged_lanes(round, reg) & lanes)
        return REFUSED_PHI;

    Provider provider = {.at = def->at, .end = def->at};
    uint32_t old_end = def->at;
    const Access *next_def = def + 1, *use = access_from(layout->uses[reg], def->at + 1);
    for (; use < layout->uses[reg].end && lanes; use++) {
        for (; next_def < layout->defs[reg].end && next_def->at < use->at; next_def++)
            lanes &= ~next_def->operand->effective;
        if (!(use->operand->effective & lanes))
            continue;
        Refusal refusal = serve_use(round, plan, &provider, use);
        if (refusal)
            return refusal;
        old_end = MAX(old_end, live_until(layout, def->at, use->at));
    }
    if (!plan->slices.count)
        return REFUSED_NOTHING;
    add_hole(round, plan, provider.end + 1, old_end + 1);
    weigh_kept_sources(round, plan);
    if (!provider.original_read)
        plan->cost -= instr_cost(round->context, instr) * frequency_at(round, def->at);
    if (layout->opaque_exec && leaks_other_lanes(layout, plan))
        return REFUSED_THREADS;
    return is_read_across_threads(round, plan) ? REFUSED_THREADS : REFUSED_NOTHING;
}

uint32_t deepest_use(const Layout *layout, uint32_t reg) {
    uint32_t depth = 0;
    for (const Access *use = layout->uses[reg].begin; use < layout->uses[reg].end; use++)
        depth = MAX(depth, loop_of(layout->cfg, block_at(layout, use->at))->depth);
    return depth;
}
