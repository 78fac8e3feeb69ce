#include "search/generate.h"

#include "cost/estimate.h"
#include "search/bounds.h"
#include "search/tuning.h"
#include "target/opcodes.h"

void lift_caps(Search *search) {
    const Target *target = search->context->target;
    Facts facts = search->generator.input->facts;
    // LLVM splits a unified file evenly, since it does not know what a callee needs.
    bool split = target->processor->agprs == AGPRS_UNIFIED && facts.kernel &&
                 !facts.call_clobbers && facts.allocatable[FILE_AGPR];
    int min_waves = reachable_min_waves(target, &facts);
    if (search->evidence != BY_TRIAL || (!min_waves && !split) ||
        fits(most_needed(search->generator.input, search->generator.input_peak),
             target->allocatable))
        return;
    facts.min_waves = min_waves ? (uint32_t)min_waves : facts.min_waves;
    facts.allocatable[FILE_VGPR] = 0;
    target_init(&search->lifted, &facts);
    int *allocatable = search->lifted.allocatable.regs;
    allocatable[FILE_SGPR] = target->allocatable.regs[FILE_SGPR];
    if (!target->allocatable.regs[FILE_AGPR])
        allocatable[FILE_AGPR] = 0;
    search->min_waves = min_waves;
    search->generator.context.target = &search->lifted;
}

static bool has_schedule_groups(const Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            if (prescribes_order(instr))
                return true;
        }
    }
    return false;
}

// A cap that is too tight makes spills, so only a candidate that goes on trial gets one.
static Orders orders_for(const Search *search, const Candidate *candidate) {
    const Target *target = search->generator.context.target, *own = search->context->target;
    const int *budget = candidate->budget.regs;
    Orders orders = {0};
    if (search->evidence != BY_TRIAL)
        return orders;
    // That scheduler knows no waves, and undoes much of ours. Only it can move spill code, though,
    // and an author's groups rely on it.
    orders.own_order = candidate->fits && has_pass(candidate->passes, PASS_SCHEDULE) &&
                       !has_schedule_groups(candidate->function);
    bool lifts = !fits(candidate->budget, own->allocatable);
    int footprint = vgprs_for_waves(target, MAX(candidate->tier, target->min_waves));
    if (lifts && footprint > vgprs_for_waves(own, own->min_waves))
        orders.min_waves = (uint32_t)search->min_waves;
    if (lifts || footprint < vgprs_for_waves(target, target->min_waves)) {
        orders.vgprs = (uint32_t)footprint;
        // What the VGPRs cannot use of a unified file is a place for spills.
        orders.agprs = (uint32_t)budget[FILE_AGPR];
        if (target->processor->agprs == AGPRS_UNIFIED && target->allocatable.regs[FILE_AGPR])
            orders.agprs = (uint32_t)MAX(budget[FILE_AGPR], footprint - REGS_IN_FILE);
    }
    if (budget[FILE_SGPR] < target->allocatable.regs[FILE_SGPR])
        orders.sgprs = (uint32_t)budget[FILE_SGPR];
    return orders;
}

static Candidate plan_candidate(const Search *search, int tier, Reduced reduced) {
    const Generator *generator = &search->generator;
    const Target *target = generator->context.target;
    const Figures *stock = &search->stock.figures;
    Candidate candidate = {.tier = tier,
                           .passes = generator->context.options->passes,
                           .budget = budget_for_waves(target, tier, reduced.peak.regs[FILE_AGPR]),
                           .reduced = reduced};
    int *budget = candidate.budget.regs, *limit = candidate.limit.regs;
    // Callers are charged for every register that a function uses.
    for (int file = FILE_VGPR; stock->callable && file < FILE_COUNT; file++)
        budget[file] = MIN(budget[file], stock->used.regs[file]);
    int holes = target->processor->agprs == AGPRS_UNIFIED ? 2 : 1;
    int margin = 1 + budget[FILE_VGPR] * holes / tuning.vgprs_per_margin;
    candidate.limit = candidate.budget;
    limit[FILE_VGPR] -= search->evidence == BY_TRIAL ? margin : 2 * margin;
    limit[FILE_SGPR] -= tuning.sgpr_margin;
    // A register that must be saved first costs as much as a spill.
    for (int reg = 0; reg < budget[FILE_VGPR]; reg++)
        limit[FILE_VGPR] -= mask_has(&generator->input->facts.saved_vgprs, (unsigned)reg);
    // A file that fits as it is gives up nothing for a margin.
    foreach_file (file) {
        int spills = file == FILE_SGPR ? stock->sgpr_spills : stock->vgpr_spills;
        if (!spills && !stock->callable && stock->used.regs[file] <= budget[file])
            limit[file] = MAX(limit[file], generator->input_peak.regs[file]);
    }
    return candidate;
}

static Candidate *add_candidate(Search *search, const Candidate *reduced) {
    const Generator *generator = &search->generator;
    const PassContext *context = &generator->context;
    Arena *arena = generator->input->arena;
    Candidate *candidate = DUPLICATE(arena, Candidate, reduced, 1);
    PUSH(arena, search->candidates, candidate);
    candidate->number = (int)search->candidates.count;
    candidate->orders = orders_for(search, candidate);
    candidate->work = changed_by(candidate) ? least_workload(arena, context->target,
                                                             candidate->function, context->cfg)
                                            : search->best_case.workload;
    candidate->figures = (Figures){.used = candidate->peak,
                                   .tier = candidate->tier,
                                   .vgpr_spills = candidate->stored_words,
                                   .workload = candidate->work};
    return candidate;
}

static Ratio work_against(const Search *search, const Candidate *candidate, const Figures *other) {
    Figures work = {.tier = candidate->tier, .workload = candidate->work};
    return judge(search->context->target, GOAL_SPEED, &work, other).time;
}

static Candidate variant_of(const Candidate *other) {
    return (Candidate){
        .tier = other->tier,
        .retries = other->retries,
        .has_modest = other->has_modest,
        .passes = other->passes,
        .budget = other->budget,
        .limit = other->limit,
        .reduced = other->reduced,
        .stages = {[PASS_COMBINE] = other->reduced.combined, [PASS_SINK] = other->reduced.sunk},
        .function = other->reduced.function,
        .peak = other->reduced.peak};
}

static bool has_twin(const Search *search, const Candidate *plan) {
    foreach_item (item, search->candidates) {
        const Candidate *other = *item;
        if (other->stored_words && other->reduced.function == plan->reduced.function &&
            other->has_slack == plan->has_slack && other->retries == plan->retries &&
            other->limit.regs[FILE_VGPR] == plan->limit.regs[FILE_VGPR])
            return true;
    }
    return false;
}

static void generate_spilled(Search *search, Candidate plan) {
    // Each register of margin is paid for in traffic, so there is none until one proves needed.
    if (!plan.retries)
        plan.limit.regs[FILE_VGPR] = plan.budget.regs[FILE_VGPR];
    if (has_pass(plan.passes, PASS_SPILL) &&
        plan.peak.regs[FILE_VGPR] > plan.limit.regs[FILE_VGPR] &&
        plan.peak.regs[FILE_AGPR] <= plan.budget.regs[FILE_AGPR] &&
        search->generator.input->facts.kernel && !has_twin(search, &plan) &&
        spill_candidate(&search->generator, &plan))
        add_candidate(search, &plan);
}

// Where LLVM spills, whether the candidate's clones alone would make it lose under some guess.
static bool has_too_many_clones(const Search *search, const Candidate *candidate) {
    return candidate->stages[PASS_SINK] && search->stock.figures.vgpr_spills &&
           work_against(search, candidate, &search->best_case).worst > tuning.work_beside_spills;
}

// The peak decides most of what is spilled, so clones that only lower the rest may not pay, nor
// those that cost more than a reload.
static void generate_modest(Search *search, Candidate *thorough) {
    double hottest = 0;
    foreach_block (block, search->generator.input)
        hottest = MAX(hottest, block->frequency);
    bool too_thorough = has_too_many_clones(search, thorough);
    for (int slots = tuning.slots_per_spill; thorough->stages[PASS_SINK] && slots; slots /= 3) {
        if (thorough->fits && thorough->reduced.sink.dearest <= hottest * slots)
            continue; // it would make the same clones
        Candidate plan = plan_candidate(search, thorough->tier, search->generator.start);
        Pressure limit = plan.limit;
        plan.limit = pressure_max(limit, thorough->peak);
        plan.reduced.sink.most_cost = hottest * slots;
        reduce_pressure(&search->generator, &plan);
        plan.limit = limit;
        Candidate *modest = add_candidate(search, &plan);
        bool suffices = !has_too_many_clones(search, modest);
        if (suffices && (too_thorough || work_against(search, modest, &thorough->figures).mean <=
                                             tuning.modest_work)) {
            thorough->has_modest = true;
            generate_spilled(search, variant_of(modest));
            return;
        }
        search->candidates.count--;
        if (suffices)
            return;
    }
}

// Whether the top tier would be worth a trial against this one, if it came for nothing.
static bool wants_waves(const Search *search, int tier) {
    const Target *target = search->context->target;
    Figures here = {.tier = tier, .workload = search->estimated.workload}, top = here;
    top.tier = target->top_tier;
    return judge(target, GOAL_SPEED, &top, &here).merit < tuning.worth_a_trial;
}

static void generate_from(Search *search, Reduced reduced, int first, int last, bool for_waves) {
    const Target *target = search->generator.context.target;
    const Figures *stock = &search->stock.figures;
    for (int tier = first; tier <= last; tier++) {
        if (!is_tier(target, tier))
            continue;
        Candidate plan = plan_candidate(search, tier, reduced);
        if (tier > stock->tier && tier_of(target, plan.budget) > tier)
            continue; // the next one has the same budget
        reduce_pressure(&search->generator, &plan);
        if (!plan.fits) {
            trace_step(search, NULL, "%d waves are out of reach: s%d v%d a%d at the least",
                       waves_of_tier(target, tier), plan.peak.regs[FILE_SGPR],
                       plan.peak.regs[FILE_VGPR], plan.peak.regs[FILE_AGPR]);
            search->refusals = plan.refusals;
            if (tier == stock->tier) {
                Candidate *thorough = add_candidate(search, &plan);
                generate_modest(search, thorough);
                generate_spilled(search, variant_of(thorough));
            }
            return;
        }
        Candidate *candidate = add_candidate(search, &plan);
        if (tier == stock->tier && has_too_many_clones(search, candidate))
            generate_modest(search, candidate);
        if (!for_waves && !stock->vgpr_spills &&
            work_against(search, candidate, stock).worst > tuning.estimate_doubt) {
            trace_step(search, candidate, "does too much work, and so would any higher tier");
            search->too_costly = candidate;
            return;
        }
        if (!for_waves && !wants_waves(search, tier)) {
            search->too_costly = candidate;
            return;
        }
        reduced = plan.reduced;
    }
}

void generate_tiers(Search *search, int first, int last) {
    generate_from(search, search->generator.start, first, last,
                  search->context->options->goal == GOAL_OCCUPANCY);
}

void generate_costly_tiers(Search *search) {
    const Candidate *top = search->too_costly;
    if (top)
        generate_from(search, top->reduced, top->tier + 1, search->context->target->top_tier, true);
}

void generate_roomier(Search *search, Candidate *tight, int lacking) {
    if (tight->retries == tuning.most_retries || tight->has_roomier)
        return;
    tight->has_roomier = true;
    Candidate plan = variant_of(tight);
    int peak = MIN(tight->peak.regs[FILE_VGPR], tight->limit.regs[FILE_VGPR]);
    // Eviction often finds places for half of what is lacking, which counts where all else is
    // spilled.
    int step = tight->stored_words ? (lacking + 1) / 2 : lacking;
    plan.limit.regs[FILE_VGPR] = peak - MIN(step + tight->retries, 1 + peak / 8);
    plan.retries++;
    plan.lacked = lacking;
    if (!tight->stored_words)
        reduce_pressure(&search->generator, &plan);
    if (plan.peak.regs[FILE_VGPR] < tight->peak.regs[FILE_VGPR])
        add_candidate(search, &plan);
    else if (search->stock.figures.vgpr_spills && plan.tier == search->stock.figures.tier)
        generate_spilled(search, plan);
}

bool generate_with_slack(Search *search, Candidate *full) {
    int limit = full->limit.regs[FILE_VGPR];
    int slack = MAX(tuning.least_for_loads, limit / tuning.vgprs_per_load);
    if (full->has_slack || full->retries || !full->fits ||
        full->peak.regs[FILE_VGPR] < limit - slack / 2)
        return false;
    Candidate plan = variant_of(full);
    plan.has_slack = full->has_slack = true;
    if (full->stored_words) {
        generate_spilled(search, plan);
        return true;
    }
    if (work_against(search, full, &full->figures).mean * tuning.most_stalls > 1)
        return false;
    plan.limit.regs[FILE_VGPR] -= slack;
    reduce_pressure(&search->generator, &plan);
    plan.limit = full->limit;
    if (plan.reduced.sunk == full->reduced.sunk)
        return false;
    schedule_candidate(&search->generator, add_candidate(search, &plan));
    return true;
}

Candidate *generate_clauses_only(Search *search, bool safe) {
    Candidate plan =
        plan_candidate(search, search->stock.figures.tier, unreduced(&search->generator));
    plan.passes = 1U << PASS_CLAUSE;
    if (safe)
        plan.limit = safe_pressure(search->generator.input, plan.budget);
    reduce_pressure(&search->generator, &plan);
    return add_candidate(search, &plan);
}

Candidate *generate_forced(Search *search) {
    Candidate plan = plan_candidate(search, search->stock.figures.tier, search->generator.start);
    foreach_file (file)
        plan.limit.regs[file] = plan.budget.regs[file] = (int)search->context->options->max_regs;
    reduce_pressure(&search->generator, &plan);
    search->refusals = plan.refusals;
    if (search->context->options->force_spills &&
        plan.peak.regs[FILE_VGPR] > plan.limit.regs[FILE_VGPR])
        spill_candidate(&search->generator, &plan);
    Candidate *candidate = add_candidate(search, &plan);
    candidate->orders = (Orders){0};
    return candidate;
}
