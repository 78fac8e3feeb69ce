// Pressure is exact, but what the allocator makes of it is not. So versions are ranked by estimate,
// and the promising ones are finished by LLVM on trial and held against its own code. A trial costs
// a sixth of the whole compilation, so none is run whose outcome cannot matter.
#include "passes/search.h"

#include "passes/search/best_case.h"
#include "passes/search/judge.h"
#include "passes/search/packing.h"
#include "passes/search/state.h"

#include <math.h>

void measure_stock(Search *search) {
    if (search->stock_measured || !search->ladder.on_trial)
        return;
    Choice stock = {.figures = search->ladder.stock};
    measure_choice(search->pipeline, search->context, search->evidence, &stock);
    search->ladder.stock = stock.figures;
    search->stock_measured = stock.measured;
    if (!stock.measured)
        search->trials_left = 0; // there is nothing to hold a version against
    if (!search->best.version)
        search->best = stock;
}

// Returns false if LLVM could not finish the version.
static bool run_trial(Search *search, Choice *choice) {
    if (!search->ladder.on_trial)
        return true;
    search->trials_left -= search->trials_left > 0;
    choice->decided = true;
    measure_choice(search->pipeline, search->context, search->evidence, choice);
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

static void follow_up_on_spills(Search *search, const Rung *rung, int spills) {
    if (rung->partly_packed)
        return;
    if (rung->version.reached && !rung->unpackable)
        add_roomier_rung(&search->ladder, rung, spills + 1);
    else if (search->packs && !rung->version.reached)
        add_partly_packed_rung(&search->ladder, rung);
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
        is_surely_harmless(figures, &search->stock_at_best)) {
        search->best = choice;
        search->trials_left = 0; // it was the most promising
        return;
    }
    if (delivers || !rung->version.reached || search->stock_measured) {
        double reached = weigh_against_stock(search, &choice);
        if (delivers && isfinite(reached) && rung->version.reached)
            search->optimism *= reached / promise;
    }
    if (choice.measured && figures->vgpr_spills && search->trials_left)
        follow_up_on_spills(search, rung, figures->vgpr_spills);
}

// Where the allocator has overshot the peak, holding it to a budget may be all that it takes.
static void measure_stock_and_replan(Search *search) {
    Ladder *ladder = &search->ladder;
    const Figures *stock = &ladder->stock;
    Figures expected = *stock;
    measure_stock(search);
    int last = expected.waves - 1;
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
    int waves = ladder->stock.waves;
    // A settled function gets its waves and no spill from any allocation.
    bool settled =
        waves == search->stock_at_best.waves && fits(peak, safe_pressure(ladder, waves, peak));
    climb(ladder, ladder->stock.waves, target->max_waves, most_affordable_cycles(search));
    // One that is sure to spill has its fewest waves already.
    try_rungs(search, settled || ladder->stock.vgpr_spills);
    if (!search->best.version)
        try_clauses_alone(search, settled);
}

static void force_budget(Search *search) {
    Workshop *workshop = &search->ladder.workshop;
    Version *version = NEW(search->input->arena, Version, 1);
    *version = plan_version(&search->ladder, search->ladder.stock.waves, first_lean(workshop));
    foreach_file (file)
        version->goal.regs[file] = version->budget.regs[file] =
            (int)search->context->options->max_regs;
    reduce_pressure(workshop, version);
    finish_version(workshop, version, search->context->options->passes);
    search->ladder.refusals = version->refusals;
    search->best = choice_of(search->context, version, false);
}

Choice choose_version(const Pipeline *pipeline, const PassContext *context, const Function *input,
                      Evidence evidence) {
    const Options *options = context->options;
    Search search = {.pipeline = pipeline,
                     .context = context,
                     .input = input,
                     .evidence = evidence,
                     .ladder = {workshop_new(context, input), .on_trial = evidence == BY_TRIAL},
                     .packs = pipeline->compile && can_pack(input),
                     .optimism = 1,
                     .best_merit = 1};
    search.stock_wave = model_wave(context, input, search.ladder.workshop.input_peak);
    search.best.figures = search.ladder.stock =
        estimate_figures(context->target, &search.stock_wave, search.ladder.workshop.input_peak);
    search.stock_at_best =
        best_case_of(context, input, search.ladder.workshop.input_peak, search.ladder.on_trial);
    search.trials_left = search.ladder.on_trial ? options->trials : UINT32_MAX;
    if (options->passes & ~(1U << PASS_LONG_BRANCH))
        (options->max_regs ? force_budget : find_best)(&search);
    if (context->remarks)
        remark_on_choice(&search);
    workshop_free(&search.ladder.workshop);
    return search.best;
}
