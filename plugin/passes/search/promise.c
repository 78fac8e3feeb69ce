// What to expect of a version before LLVM has seen it.
#include "passes/search/judge.h"
#include "passes/search/state.h"

#include <math.h>

// A version whose estimate is this close to harmless may still turn out so.
#define ESTIMATE_DOUBT 1.08
// By how much a version must promise to beat the best so far to be worth a trial.
#define WORTH_A_TRIAL 0.975
// The share of the excess that a version far over its budget must be rid of.
#define LEAST_RELIEF 0.1
// A promise that ranks behind that of every version which fits.
#define LAST_RESORT 1000
// Without a trial, the estimate must gain this much, or spills must go.
#define CLEAR_GAIN 0.9
// Without hints the allocator may still find a way, by splitting live ranges, but mostly spills.
#define UNPACKED_RISK 1.03
// Of estimated cycles, where a unit is busy nearly all the time.
#define ESTIMATE_ERROR 1.005

// LLVM's code in the terms of the estimate, which knows little of spill code.
static Figures estimated_stock(const Search *search) {
    Figures stock = search->ladder.stock;
    double cycles = cycles_per_wave(&search->stock_wave, stock.waves);
    if (stock.vgpr_spills || stock.sgpr_spills)
        cycles = MAX(cycles, stock.rated_cycles);
    stock.cycles = stock.rated_cycles = cycles;
    return stock;
}

double most_affordable_cycles(const Search *search) {
    if (search->context->options->goal == GOAL_OCCUPANCY || search->ladder.stock.vgpr_spills)
        return INFINITY;
    return ESTIMATE_DOUBT * estimated_stock(search).cycles;
}

// Until the rung is finished, the best that it could turn out.
static Figures expected_figures(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    Figures figures = {.cycles = rung->floor};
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

// Trials of code that spills are slow. Hints and order change little unless most values fit.
static bool may_lessen_spills(const Search *search, const Version *version) {
    int before = shortfall(search->ladder.workshop.input_peak, version->budget);
    return version->lean.peak.regs[FILE_VGPR] <= 2 * version->budget.regs[FILE_VGPR] ||
           shortfall(version->lean.peak, version->budget) < before * (1 - LEAST_RELIEF);
}

// The merit to expect of a rung; infinite if it is not worth a trial.
static double promise_of(const Search *search, const Rung *rung, const Figures *stock) {
    Goal goal = search->context->options->goal;
    Figures expected = expected_figures(search, rung);
    if (rung->tried || (rung->unpackable && search->needs_hints))
        return INFINITY;
    if (!rung->version.reached && search->evidence == BY_PROOF)
        return INFINITY;
    // What a version saves that still spills, only a trial tells.
    if (!rung->version.reached && search->ladder.on_trial) {
        bool worth = rung->partly_packed ||
                     (!search->best.version && may_lessen_spills(search, &rung->version));
        return worth ? LAST_RESORT + rung->floor / stock->cycles : INFINITY;
    }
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
Rung *most_promising(Search *search, double *promise) {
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

// Code that keeps its busiest unit busy cannot be far behind any other order.
bool seems_harmless(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    const PassContext *context = search->context;
    // Slow instructions hide waits that show at full rate, so neither model follows from the other.
    Wave plain =
        estimate_wave(context->scratch, version->function, context->cfg, context->target, false);
    Figures figures = {.waves = version->waves,
                       .cycles = cycles_per_wave(&plain, version->waves) * ESTIMATE_ERROR,
                       .rated_cycles =
                           cycles_per_wave(&version->wave, version->waves) * ESTIMATE_ERROR};
    return is_surely_harmless(&figures, &search->stock_at_best);
}

// With hints for the VGPRs, and SGPRs to spare.
bool is_sure_to_fit(const Search *search, const Rung *rung) {
    const Version *version = &rung->version;
    Pressure safe = safe_pressure(&search->ladder, version->waves, version->peak);
    // LLVM's own clause pass would lengthen live ranges behind our back.
    if (search->input->facts.xnack && !has_pass(search->context->options->passes, PASS_CLAUSE))
        return false;
    if (rung->packed)
        safe.regs[FILE_VGPR] = version->budget.regs[FILE_VGPR];
    return !version->peak.regs[FILE_AGPR] && fits(version->peak, safe);
}

bool is_clear_gain(const Search *search, const Rung *rung) {
    const Figures *stock = &search->ladder.stock;
    return is_sure_to_fit(search, rung) &&
           (stock->vgpr_spills || slowdown(&rung->version.estimate, stock) < CLEAR_GAIN);
}
