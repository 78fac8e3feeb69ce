// Pressure is exact, but what the allocator makes of it is not. So versions are ranked by estimate,
// and the promising ones are finished by LLVM on trial and held against its own code. A trial costs
// a sixth of the whole compilation, so none is run whose outcome cannot matter.
#include "passes/search.h"

#include "passes/judge.h"
#include "passes/ladder.h"
#include "passes/least_order.h"
#include "passes/packing.h"

#include <math.h>

// A version whose estimate is this close to harmless may still turn out so.
#define ESTIMATE_DOUBT 1.08
// By how much a version must promise to beat the best so far to be worth a trial.
#define WORTH_A_TRIAL 0.975
// The share of the excess that a version which still spills must be rid of.
#define LEAST_RELIEF 0.1
// Without a trial, the estimate must gain this much, or spills must go.
#define CLEAR_GAIN 0.9
// Without hints the allocator may still find a way, by splitting live ranges, but mostly spills.
#define UNPACKED_RISK 1.03
// Of estimated cycles, where a unit is busy nearly all the time.
#define ESTIMATE_ERROR 1.005

typedef struct {
    const Pipeline *pipeline;
    const PassContext *context;
    const Function *input;
    Evidence evidence;
    Ladder ladder;
    Wave stock_wave;
    CycleFloor stock_floor;
    bool needs_hints;     // a version without them has been tried, and spilled
    bool packs;           // hints are possible
    int most_stock_waves; // by its pressure
    bool stock_measured;
    unsigned trials_left;
    double optimism; // measured merit over promised, in the last trial that delivered
    Choice best;
    double best_merit;
    const char *harm; // why the first version was turned down
    Figures rejected;
} Search;

static void measure_stock(Search *search) {
    if (search->stock_measured || !search->ladder.on_trial)
        return;
    Choice stock = {.figures = search->ladder.stock};
    measure_choice(search->pipeline, search->context, search->input, &stock);
    search->ladder.stock = stock.figures;
    search->stock_measured = stock.measured;
    if (!stock.measured)
        search->trials_left = 0; // there is nothing to hold a version against
    if (!search->best.version)
        search->best = stock;
}

// LLVM's code in the terms of the estimate, which knows little of spill code.
static Figures estimated_stock(const Search *search) {
    Figures stock = search->ladder.stock;
    double cycles = cycles_per_wave(&search->stock_wave, stock.waves);
    if (stock.vgpr_spills || stock.sgpr_spills)
        cycles = MAX(cycles, stock.rated_cycles);
    stock.cycles = stock.rated_cycles = cycles;
    return stock;
}

// Until the rung is finished, the best that it could turn out.
static Figures expected_figures(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    Figures figures = {.cycles = rung->floor.rated_cycles};
    if (rung->finished && !search->ladder.on_trial)
        return version->estimate;
    if (rung->finished) {
        figures = version->estimate;
        figures.cycles = cycles_per_wave(&version->wave, version->waves);
    }
    figures.waves = version->waves;
    figures.rated_cycles = figures.cycles;
    return figures;
}

static bool lessens_spills(const Search *search, const Version *version) {
    int before = shortfall(search->ladder.workshop.input_peak, version->budget);
    return shortfall(version->lean.peak, version->budget) < before * (1 - LEAST_RELIEF);
}

// The merit to expect of a rung; infinite if it is not worth a trial.
static double promise_of(const Search *search, const Rung *rung, const Figures *stock) {
    Goal goal = search->context->options->goal;
    Figures expected = expected_figures(search, rung);
    if (rung->tried || (rung->unpackable && search->needs_hints))
        return INFINITY;
    if (!rung->version.reached && search->ladder.on_trial) // what it saves, only a trial tells
        return search->best.version || !lessens_spills(search, &rung->version)
                   ? INFINITY
                   : rung->floor.rated_cycles / stock->cycles / 2;
    if (goal == GOAL_SPEED && !stock->vgpr_spills && slowdown(&expected, stock) > ESTIMATE_DOUBT)
        return INFINITY;
    double promise = merit(goal, &expected, stock) * search->optimism;
    const Figures *best = &search->best.figures;
    bool gains = expected.waves > best->waves || expected.vgpr_spills < best->vgpr_spills ||
                 expected.sgpr_spills < best->sgpr_spills;
    double bar = search->best_merit * (gains && !search->best.version ? 1 : WORTH_A_TRIAL);
    return promise < bar ? promise * (rung->unpackable ? UNPACKED_RISK : 1) : INFINITY;
}

// Work on a rung can only lower its promise, so the best one is worked on until it stays the best.
static Rung *most_promising(Search *search, double *promise) {
    Ladder *ladder = &search->ladder;
    Figures stock = estimated_stock(search);
    for (;;) {
        Rung *best = NULL;
        *promise = INFINITY;
        foreach_item (rung, ladder->rungs) {
            double own = promise_of(search, *rung, &stock);
            best = own < *promise ? *rung : best;
            *promise = MIN(own, *promise);
        }
        if (best && !best->finished) {
            finish_version(&ladder->workshop, &best->version, search->context->options->passes);
            best->finished = true;
        } else if (best && search->packs && best->version.reached && !best->packed &&
                   !best->unpackable) {
            pack_rung(ladder, best);
        } else {
            return best;
        }
    }
}

// Returns false if LLVM could not finish the version.
static bool run_trial(Search *search, Choice *choice) {
    if (!search->ladder.on_trial)
        return true;
    search->trials_left -= search->trials_left > 0;
    choice->decided = true;
    measure_choice(search->pipeline, search->context, search->input, choice);
    return choice->measured;
}

// Returns the choice's merit.
static double weigh_against_stock(Search *search, const Choice *choice) {
    Goal goal = search->context->options->goal;
    measure_stock(search);
    const Figures *stock = &search->ladder.stock;
    if (search->ladder.on_trial && !search->stock_measured)
        return INFINITY;
    const char *harm = find_harm(goal, &choice->figures, stock);
    double reached = merit(goal, &choice->figures, stock);
    if (harm && !search->rejected.cycles) {
        search->harm = harm;
        search->rejected = choice->figures;
    }
    if (!harm && (!search->best.version || reached < search->best_merit)) {
        search->best = *choice;
        search->best_merit = reached;
    }
    return reached;
}

// Code that keeps its busiest unit busy cannot be far behind any other order.
static bool seems_harmless(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    double waiting =
        cycles_per_wave(&version->wave, version->waves) / rung->floor.rated_cycles * ESTIMATE_ERROR;
    Figures figures = {.waves = version->waves,
                       .cycles = rung->floor.cycles * waiting,
                       .rated_cycles = rung->floor.rated_cycles * waiting};
    return is_surely_harmless(&figures, search->stock_floor, search->most_stock_waves);
}

// With hints for the VGPRs, and SGPRs to spare.
static bool is_sure_to_fit(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    Pressure safe = safe_pressure(&search->ladder, version->waves, version->peak);
    if (rung->packed)
        safe.regs[FILE_VGPR] = version->budget.regs[FILE_VGPR];
    return !version->peak.regs[FILE_AGPR] && fits(version->peak, safe);
}

static bool is_clear_gain(const Search *search, const Rung *rung) {
    const Figures *stock = &search->ladder.stock;
    return is_sure_to_fit(search, rung) &&
           (stock->vgpr_spills || slowdown(&rung->version.estimate, stock) < CLEAR_GAIN);
}

static void try_rung(Search *search, Rung *rung, double promise) {
    Choice choice = choice_of(search->context, &rung->version, search->ladder.on_trial);
    rung->tried = true;
    if (search->evidence != BY_ESTIMATE && !search->best.version && is_sure_to_fit(search, rung) &&
        seems_harmless(search, rung)) {
        search->best = choice_of(search->context, &rung->version, false);
        search->best.decided = true;
        search->trials_left = 0;
        return;
    }
    choice.decided = rung->packed;
    if ((search->evidence == BY_PROOF && !is_clear_gain(search, rung)) ||
        !run_trial(search, &choice))
        return;
    const Figures *figures = &choice.figures;
    bool delivers = figures->waves >= rung->version.waves && !figures->vgpr_spills;
    search->needs_hints |= rung->unpackable && !delivers;
    rung->cycles = delivers ? figures->rated_cycles : 0;
    if (choice.measured && !search->stock_measured && !search->best.version && delivers &&
        is_surely_harmless(figures, search->stock_floor, search->most_stock_waves)) {
        search->best = choice;
        search->trials_left = 0; // it runs at the pace of its busiest unit
        return;
    }
    if (delivers || !rung->version.reached || search->stock_measured) {
        double reached = weigh_against_stock(search, &choice);
        if (delivers && isfinite(reached))
            search->optimism *= reached / promise;
    }
    if (choice.measured && figures->vgpr_spills && rung->version.reached && !rung->unpackable &&
        search->trials_left)
        add_roomier_rung(&search->ladder, rung, figures->vgpr_spills + 1);
}

// Where the allocator has overshot the peak, holding it to a budget may be all that it takes.
static void measure_stock_and_replan(Search *search) {
    Ladder *ladder = &search->ladder;
    const Figures *stock = &ladder->stock;
    Figures expected = *stock;
    measure_stock(search);
    int last = search->most_stock_waves - 1;
    if ((stock->vgpr_spills && !expected.vgpr_spills) ||
        (stock->sgpr_spills && !expected.sgpr_spills))
        last = MAX(last, stock->waves);
    Remarks refusals = ladder->refusals;
    if (search->stock_measured)
        climb(ladder, stock->waves, last, INFINITY);
    ladder->refusals = refusals;
}

static void try_rungs(Search *search, bool waves_known) {
    double promise;
    while (search->trials_left) {
        Rung *rung = most_promising(search, &promise);
        bool needs_stock =
            rung ? !seems_harmless(search, rung) : !waves_known && !search->best.version;
        if (needs_stock && search->ladder.on_trial && !search->stock_measured)
            measure_stock_and_replan(search);
        else if (rung)
            try_rung(search, rung, promise);
        else
            return;
    }
}

// Nothing else pays, so the code keeps LLVM's order and only gets our clauses.
static void try_clauses_alone(Search *search, bool settled) {
    const PassContext *context = search->context;
    Ladder *ladder = &search->ladder;
    bool needs_trial = !settled && search->evidence != BY_ESTIMATE;
    if (!has_pass(context->options->passes, PASS_CLAUSE) || !search->input->facts.xnack)
        return;
    if (needs_trial && (!search->stock_measured || ladder->stock.vgpr_spills)) {
        search->harm = search->harm ? search->harm : "no version promised a gain";
        return;
    }
    Version *version = NEW(search->input->arena, Version, 1);
    *version = plan_version(ladder, ladder->stock.waves, first_lean(&ladder->workshop));
    if (settled)
        version->goal = safe_pressure(ladder, version->waves, version->lean.peak);
    finish_version(&ladder->workshop, version, 1U << PASS_CLAUSE);
    Choice choice = choice_of(context, version, needs_trial);
    if (!needs_trial)
        search->best = choice;
    else if (run_trial(search, &choice))
        weigh_against_stock(search, &choice);
}

static void find_best(Search *search) {
    const Target *target = search->context->target;
    Ladder *ladder = &search->ladder;
    Pressure peak = ladder->workshop.input_peak;
    int waves = search->most_stock_waves;
    // A settled function gets its waves and no spill from any allocation.
    bool settled = fits(peak, safe_pressure(ladder, waves, peak));
    // Versions that cannot pay are still made if a remark may offer them.
    bool any_price = search->context->options->goal == GOAL_OCCUPANCY || search->context->remarks;
    double most_cycles = any_price || ladder->stock.vgpr_spills
                             ? INFINITY
                             : ESTIMATE_DOUBT * estimated_stock(search).cycles;
    climb(ladder, ladder->stock.waves, target->max_waves, most_cycles);
    // One that is sure to spill has its fewest waves already.
    try_rungs(search, settled || ladder->stock.vgpr_spills);
    if (!search->best.version)
        try_clauses_alone(search, settled);
}

static void force_budget(Search *search) {
    Workshop *workshop = &search->ladder.workshop;
    Version *version = NEW(search->input->arena, Version, 1);
    *version = plan_version(&search->ladder, search->most_stock_waves, first_lean(workshop));
    foreach_file (file)
        version->goal.regs[file] = version->budget.regs[file] =
            (int)search->context->options->max_regs;
    reduce_pressure(workshop, version);
    finish_version(workshop, version, search->context->options->passes);
    search->ladder.refusals = version->refusals;
    search->best = choice_of(search->context, version, false);
}

static void remark_on_offer(Search *search) {
    const Figures *best = &search->best.figures;
    Rung *offer = NULL;
    foreach_item (rung, search->ladder.rungs) {
        int waves = (*rung)->version.waves;
        if (waves > (offer ? offer->version.waves : best->waves) &&
            (!(*rung)->tried || (*rung)->cycles > 0))
            offer = *rung;
    }
    if (!offer || search->context->options->goal != GOAL_SPEED)
        return;
    if (!offer->finished)
        finish_version(&search->ladder.workshop, &offer->version, search->context->options->passes);
    const Wave *own = search->best.version ? &search->best.version->wave : &search->stock_wave;
    double price = offer->tried ? offer->cycles / best->rated_cycles
                                : cycles_per_wave(&offer->version.wave, offer->version.waves) /
                                      cycles_per_wave(own, best->waves);
    remark(
        search->context->remarks, REMARK_MISSED, "spillway", "Offer", NULL,
        "{OfferWaves:d} waves instead of {Waves:d} are on offer, at {Price:f} times the modelled "
        "cycles; -spillway-goal=occupancy takes them",
        offer->version.waves, best->waves, price);
}

static void remark_on_choice(Search *search) {
    Remarks *remarks = search->context->remarks;
    const Choice *choice = &search->best;
    if (choice->version && choice->measured)
        measure_stock(search);
    const Figures *old = &search->ladder.stock, *new = &choice->figures;
    if (!choice->version && search->harm)
        remark(remarks, REMARK_MISSED, "spillway", "Kept", NULL,
               "kept LLVM's code, because Spillway's was no better: {Reason:s}", search->harm);
    const Figures *rejected = &search->rejected;
    if (!choice->version && rejected->cycles)
        remark_more(remarks,
                    " ({Waves:d} waves, {VGPRSpills:d} VGPR spills, {SGPRSpills:d} SGPR spills, "
                    "{Cycles:f} times the modelled cycles)",
                    rejected->waves, rejected->vgpr_spills, rejected->sgpr_spills,
                    slowdown(rejected, old));
    if (choice->version && choice->measured && search->stock_measured &&
        merit(search->context->options->goal, new, old) < (1 + WORTH_A_TRIAL) / 2)
        remark(remarks, REMARK_PASSED, "spillway", "Improved", NULL,
               "against LLVM alone: waves {StockWaves:d} -> {Waves:d}, VGPRs {StockVGPRs:d} -> "
               "{VGPRs:d}, VGPR spills {StockVGPRSpills:d} -> {VGPRSpills:d}, SGPR spills "
               "{StockSGPRSpills:d} -> {SGPRSpills:d}, modelled cycles times {Cycles:f}"
               "|{StockSGPRs:d}",
               old->waves, new->waves, old->regs[FILE_VGPR], new->regs[FILE_VGPR], old->vgpr_spills,
               new->vgpr_spills, old->sgpr_spills, new->sgpr_spills, new->cycles / old->cycles,
               old->regs[FILE_SGPR] + search->context->target->extra_sgprs);
    remark_on_offer(search);
    remarks_append(remarks, &search->ladder.refusals);
}

Choice choose_version(const Pipeline *pipeline, const PassContext *context, const Function *input) {
    const Options *options = context->options;
    Evidence evidence = evidence_for(pipeline, context, input);
    Search search = {.pipeline = pipeline,
                     .context = context,
                     .input = input,
                     .evidence = evidence,
                     .ladder = {workshop_new(context, input), .on_trial = evidence == BY_TRIAL},
                     .stock_floor = cycle_floor(input, context->cfg, context->target),
                     .packs = pipeline->compile && can_pack(input),
                     .optimism = 1,
                     .best_merit = 1};
    search.stock_wave = model_wave(context, input, search.ladder.workshop.input_peak);
    search.best.figures = search.ladder.stock =
        estimate_figures(context->target, &search.stock_wave, search.ladder.workshop.input_peak);
    search.most_stock_waves = search.ladder.stock.waves;
    search.trials_left = search.ladder.on_trial ? options->trials : UINT32_MAX;
    if (options->passes & ~(1U << PASS_LONG_BRANCH))
        (options->max_regs ? force_budget : find_best)(&search);
    if (context->remarks)
        remark_on_choice(&search);
    workshop_free(&search.ladder.workshop);
    return search.best;
}
