#include "search/select.h"

#include "search/bounds.h"
#include "search/tuning.h"

#include <math.h>

// Ranks behind the promise of every candidate that fits.
#define LAST_RESORT 1000

// Hints and order change little unless most values fit.
static bool may_lessen_spills(const Search *search, const Candidate *candidate) {
    const Pressure *peak = &candidate->reduced.peak;
    int before = shortfall(search->generator.input_peak, candidate->budget);
    return peak->regs[FILE_VGPR] <= 2 * candidate->budget.regs[FILE_VGPR] ||
           shortfall(*peak, candidate->budget) < before * (1 - tuning.least_relief);
}

// An estimate knows nothing of what LLVM's later passes do to either code, and its blocks weigh a
// little differently. So it is held against both figures for LLVM's, and gets the benefit of the
// doubt.
Verdict expected_verdict(const Search *search, const Candidate *candidate, const Figures *stock) {
    const Target *target = search->context->target;
    Goal goal = search->context->options->goal;
    Figures expected = candidate->figures, estimated = *stock;
    if (search->evidence != BY_ESTIMATE)
        expected.tier = candidate->tier;
    Verdict verdict = judge(target, goal, &expected, stock);
    if (stock->workload == search->estimated.workload || search->calibrated)
        return verdict;
    estimated.workload = search->estimated.workload;
    Verdict other = judge(target, goal, &expected, &estimated);
    verdict.merit = MIN(verdict.merit, other.merit);
    verdict.tolerance = MAX(verdict.tolerance, other.tolerance);
    verdict.time.mean = MIN(verdict.time.mean, other.time.mean);
    verdict.time.worst = MIN(verdict.time.worst, other.time.worst);
    return verdict;
}

// As if it stalled like the sample, beside its own work.
static double predicted_merit(const Search *search, const Candidate *candidate,
                              const Figures *stock) {
    Candidate like = *search->sample;
    like.tier = like.figures.tier = candidate->tier;
    Figures own = {.tier = like.tier, .workload = candidate->work}, other = own;
    other.workload = like.work;
    return expected_verdict(search, &like, stock).merit * tuning.schedule_doubt *
           judge(search->context->target, GOAL_SPEED, &own, &other).time.mean;
}

// Infinite if the candidate is not worth evaluating.
static double promise_of(const Search *search, const Candidate *candidate, const Figures *stock) {
    Goal goal = search->context->options->goal;
    bool unassigned = candidate->state == CANDIDATE_ASSIGNED && !candidate->assigned &&
                      has_pass(candidate->passes, PASS_ASSIGN);
    if (candidate->state > CANDIDATE_ASSIGNED ||
        (candidate->fits ? unassigned && search->needs_hints : search->evidence == BY_MARGIN))
        return INFINITY;
    Verdict verdict = expected_verdict(search, candidate, stock);
    if (candidate->state == CANDIDATE_REDUCED && search->sample && !candidate->stored_words &&
        candidate->tier >= search->sample->tier)
        verdict.merit = MAX(verdict.merit, predicted_merit(search, candidate, stock));
    // What a candidate saves that still spills, only a trial tells.
    if (!candidate->fits && search->evidence == BY_TRIAL) {
        bool worth = search->best == &search->stock && may_lessen_spills(search, candidate);
        return worth ? LAST_RESORT + verdict.time.mean : INFINITY;
    }
    // Only a trial shows what LLVM's spill code costs.
    bool unknown = (stock->vgpr_spills || search->estimated.sgpr_spills) &&
                   search->evidence == BY_TRIAL && !is_measured(&search->stock);
    if (!unknown && candidate->stored_words > stock->vgpr_spills)
        return INFINITY;
    if (goal == GOAL_SPEED && !stock->vgpr_spills && !unknown &&
        verdict.time.worst > tuning.estimate_doubt)
        return INFINITY;
    if (search->calibrated && candidate->state != CANDIDATE_REDUCED &&
        verdict.time.worst * search->worst_error > verdict.tolerance * tuning.estimate_error)
        return INFINITY;
    double promise = verdict.merit * search->optimism;
    double bar = search->best != &search->stock    ? search->best_merit * tuning.worth_another
                 : search->evidence == BY_ESTIMATE ? tuning.least_gain
                 : stock->callable                 ? tuning.worth_for_a_callee
                                                   : tuning.worth_a_trial;
    // More waves are no use to a function that keeps its spills, so these go first.
    bool ends_spills = stock->vgpr_spills && !candidate->figures.vgpr_spills &&
                       search->best == &search->stock && candidate->tier == stock->tier &&
                       !stock->callable && goal == GOAL_SPEED;
    if (promise >= bar && !unknown && !(ends_spills && verdict.time.mean < tuning.estimate_doubt))
        return INFINITY;
    promise *= candidate->has_modest ? tuning.risk_of_clones : 1;
    return promise * (unassigned ? tuning.unassigned_risk : 1) - (ends_spills ? LAST_RESORT : 0);
}

Candidate *most_promising(const Search *search, const Figures *stock, double *promise) {
    Candidate *best = NULL;
    *promise = INFINITY;
    foreach_item (candidate, search->candidates) {
        double own = promise_of(search, *candidate, stock);
        best = own < *promise ? *candidate : best;
        *promise = MIN(own, *promise);
    }
    *promise += *promise < 0 ? LAST_RESORT : 0;
    return best;
}

bool beats_best_case(const Search *search, Figures figures, bool estimated) {
    Figures best_case = search->best_case;
    if (figures.vgpr_spills || figures.sgpr_spills)
        return false;
    best_case.scratch = figures.scratch; // without a spill, it is all the source's own
    Verdict verdict = judge(search->context->target, GOAL_SPEED, &figures, &best_case);
    return !verdict.harm &&
           verdict.time.worst * (estimated ? tuning.estimate_error : 1) <= tuning.tolerance;
}

bool is_sure_to_fit(const Search *search, const Candidate *candidate) {
    const Function *input = search->generator.input;
    // LLVM's own clause pass would lengthen live ranges behind our back.
    if (input->facts.xnack && !candidate->orders.own_clauses)
        return false;
    Pressure needed = most_needed(input, candidate->peak);
    if (candidate->assigned)
        needed.regs[FILE_VGPR] = candidate->budget.regs[FILE_VGPR];
    return !candidate->stored_words && !needed.regs[FILE_AGPR] && fits(needed, candidate->budget) &&
           fits(needed, search->context->target->allocatable);
}
