// Pressure is exact, but what the allocator makes of it is not. So candidates are ranked by
// estimate, and the promising ones are finished by LLVM on trial and held against its own code. A
// trial costs a sixth of the whole compilation, so none is run whose outcome cannot matter.
#include "search/search.h"

#include "analysis/lanes.h"
#include "cost/estimate.h"
#include "search/bounds.h"
#include "search/generate.h"
#include "search/select.h"
#include "search/tuning.h"

static uint64_t trial_size(const Function *function) {
    uint64_t pairs = 0;
    foreach_block (block, function) {
        uint64_t accesses = 0, stores = 0;
        foreach_instr (instr, block) {
            accesses += instr->reads || instr->writes;
            stores += instr->writes != 0;
            pairs += instr->writes ? accesses : instr->reads ? stores : 0;
            if (instr->flags & (INSTR_WALL | INSTR_ORDERED))
                accesses = stores = 0;
        }
    }
    return function_instr_count(function) + pairs / (uint64_t)tuning.pairs_per_instruction;
}

static Evidence evidence_for(const Host *host, const Function *input) {
    if (!host->evaluator.evaluate || !host->options->trials)
        return BY_ESTIMATE;
    return trial_size(input) <= (uint64_t)tuning.largest_trial ? BY_TRIAL : BY_MARGIN;
}

bool measure_candidate(const Search *search, Candidate *candidate) {
    if (search->evidence != BY_TRIAL || candidate->state != CANDIDATE_ASSIGNED)
        return is_measured(candidate);
    Arena arena = {0};
    Trial trial = {.orders = candidate->orders};
    if (candidate != &search->stock) {
        Function *marked = function_copy(&arena, candidate->function);
        refresh_undef_marks(search->context->scratch, marked);
        trial.function = marked;
    }
    const Evaluator *evaluator = &search->host->evaluator;
    bool finished = evaluator->evaluate(evaluator->context, &trial, &candidate->figures);
    candidate->state = finished ? CANDIDATE_MEASURED : CANDIDATE_CLOSED;
    trace_step(search, candidate, finished ? "on trial" : "on trial: LLVM could not finish it");
    arena_free(&arena);
    return finished;
}

// Where LLVM's code must spill to memory its trial is the slowest of all, and the guard will hold
// ours against a compiler's anyway.
static bool spares_stock(const Search *search) {
    return search->context->options->quick && search->generator.input->facts.kernel &&
           search->estimated.vgpr_spills && !search->context->target->allocatable.regs[FILE_AGPR];
}

// The first version on trial stands in for LLVM's, so that the others have one to beat.
static void presume_stock(Search *search, const Figures *first) {
    Figures *stock = &search->stock.figures;
    stock->workload = first->workload;
    stock->tier = first->tier;
    stock->vgpr_spills = MAX(stock->vgpr_spills, first->vgpr_spills + 1);
    stock->scratch = INT32_MAX;
    search->stock.state = CANDIDATE_MEASURED;
    search->presumed = search->needs_hints = true; // trials without them are slow too
}

// Its trial can wait, and may not be needed: see presume_free_spills.
static bool defers_stock(const Search *search) {
    return spares_stock(search) || search->host->baseline ||
           (search->generator.input->facts.kernel && search->least_spills >= tuning.many_spills);
}

static bool harms_baseline(const Search *search, const Figures *figures) {
    const PassContext *context = search->context;
    const Figures *baseline = search->host->baseline;
    return baseline && judge(context->target, context->options->goal, figures, baseline).harm;
}

// Holds a version without spills against the estimate for LLVM's code, as if that had all the waves
// that it could and spilled for nothing. If it wins, that stands in for LLVM's code. Where that
// settles the question of harm, its own estimate must not lose either, which errs in the same ways.
static void presume_free_spills(Search *search, const Figures *measured, const Workload *estimate) {
    const PassContext *context = search->context;
    const Function *input = search->generator.input;
    if (measured->vgpr_spills || harms_baseline(search, measured))
        return;
    Figures stock =
        estimate_figures(input->arena, context->target, input, context->cfg, (Pressure){{0}});
    stock.tier = search->best_case.tier;
    stock.sgpr_spills = measured->sgpr_spills;
    stock.scratch = measured->scratch;
    Verdict verdict = judge(context->target, GOAL_SPEED, measured, &stock);
    Figures estimated = *measured;
    estimated.workload = search->host->baseline ? measured->workload : estimate;
    double worst =
        MAX(verdict.time.worst, judge(context->target, GOAL_SPEED, &estimated, &stock).time.worst);
    bool wins = is_better(verdict) && worst <= tuning.tolerance;
    trace_step(search, &search->stock, "with free spills: time %.3f, at worst %.3f%s",
               verdict.time.mean, worst, wins ? ", so it needs no trial" : "");
    if (!wins)
        return;
    search->stock.figures = stock;
    search->stock.state = CANDIDATE_MEASURED;
    search->presumed = true;
}

// Where the allocator has overshot the peak, holding it to a budget may be all that it takes.
static void measure_stock(Search *search) {
    const Figures *stock = &search->stock.figures, *estimated = &search->estimated;
    if (search->stock.state != CANDIDATE_ASSIGNED || !measure_candidate(search, &search->stock) ||
        !search->candidates.count)
        return;
    int last = estimated->tier - 1;
    if ((stock->vgpr_spills && !estimated->vgpr_spills) ||
        (stock->sgpr_spills && !estimated->sgpr_spills))
        last = MAX(last, stock->tier);
    Remarks refusals = search->refusals;
    generate_tiers(search, stock->tier, last);
    search->refusals = refusals;
}

static void settle_for(Search *search, Candidate *candidate, const char *why) {
    search->best = candidate;
    search->settled = true;
    trace_step(search, candidate, "ends the search: %s", why);
}

static Verdict hold_against_stock(Search *search, Candidate *candidate) {
    Verdict verdict = judge(search->context->target, search->context->options->goal,
                            &candidate->figures, &search->stock.figures);
    // What LLVM makes of a rewritten function is no measure if it would be refused itself.
    if (verdict.harm && harms_baseline(search, &search->stock.figures) &&
        !harms_baseline(search, &candidate->figures))
        verdict.harm = NULL;
    // Nor is it enough to beat that, where the rewrite would be refused for this version.
    if (!verdict.harm && search->host->baseline)
        verdict.harm = harm_in_counts(&candidate->figures, search->host->baseline);
    const char *fault = verdict.harm         ? verdict.harm
                        : is_better(verdict) ? NULL
                                             : "it gains nothing";
    trace_step(search, candidate, "has time %.3f, at worst %.3f (%s), and merit %.3f%s%s",
               verdict.time.mean, verdict.time.worst,
               describe_worst_guess(search->generator.input->arena, verdict.time), verdict.merit,
               fault ? ": " : "", fault ? fault : "");
    if (fault && !search->rejected) {
        search->reason = fault;
        search->rejected = candidate;
    }
    if (!fault && verdict.merit < search->best_merit) {
        search->best = candidate;
        search->best_merit = verdict.merit;
    }
    return verdict;
}

static void evaluate_on_trial(Search *search, Candidate *candidate) {
    Candidate expected = *candidate;
    search->trials++;
    if (!measure_candidate(search, candidate)) {
        search->reason = search->rejected ? search->reason : "LLVM could not finish a trial";
        return;
    }
    const Figures *figures = &candidate->figures;
    int lacking = figures->vgpr_spills - candidate->stored_words;
    bool delivers = figures->tier >= candidate->tier && lacking <= 0;
    search->needs_hints |= candidate->fits && !candidate->assigned && !delivers;
    if (!is_measured(&search->stock) && search->best == &search->stock &&
        beats_best_case(search, *figures, false)) {
        settle_for(search, candidate, "LLVM's code cannot be better");
        return;
    }
    if (spares_stock(search) && !is_measured(&search->stock))
        presume_stock(search, figures);
    else if (defers_stock(search) && search->stock.state == CANDIDATE_ASSIGNED)
        presume_free_spills(search, figures, expected.figures.workload);
    measure_stock(search);
    if (!is_measured(&search->stock))
        return;
    Verdict verdict = hold_against_stock(search, candidate);
    // Which registers a callee touches differs little from one version to the next.
    if (verdict.harms_callers)
        settle_for(search, search->best, "its callers would lose by the others too");
    if (delivers && candidate->fits) {
        search->calibrated = true;
        Verdict promised = expected_verdict(search, &expected, &search->stock.figures);
        search->optimism = verdict.merit / promised.merit;
        search->worst_error = verdict.time.worst / promised.time.worst;
    }
    if (lacking > 0 && candidate->fits && search->trials < search->context->options->trials)
        generate_roomier(search, candidate, lacking + 1);
}

static void evaluate_without_trial(Search *search, Candidate *candidate) {
    const Figures *stock = &search->stock.figures;
    Verdict verdict = judge(search->context->target, GOAL_SPEED, &candidate->figures, stock);
    candidate->state = CANDIDATE_CLOSED;
    if (search->evidence == BY_ESTIMATE ||
        (is_sure_to_fit(search, candidate) &&
         (search->best_case.vgpr_spills || verdict.time.mean < tuning.gain_without_trial)))
        hold_against_stock(search, candidate);
    else
        search->reason = "it is too large for a trial, and no gain is certain without one";
}

// LLVM's code as bad as it may be, as long as it has not been measured.
static Figures stock_to_beat(const Search *search) {
    const Target *target = search->context->target;
    Figures stock = search->stock.figures;
    if (search->evidence != BY_TRIAL || is_measured(&search->stock))
        return stock;
    Pressure needed = most_needed(search->generator.input, search->generator.input_peak);
    stock.tier = MAX(tier_of(target, needed), tier_of(target, target->allocatable));
    stock.vgpr_spills += needed.regs[FILE_VGPR] > target->allocatable.regs[FILE_VGPR];
    stock.sgpr_spills += needed.regs[FILE_SGPR] > target->allocatable.regs[FILE_SGPR];
    return stock;
}

static bool seems_harmless(const Search *search, const Candidate *candidate) {
    Figures expected = candidate->figures;
    expected.tier = candidate->tier;
    return search->evidence != BY_ESTIMATE && !is_measured(&search->stock) &&
           beats_best_case(search, expected, true);
}

// LLVM's own code is measured before more work goes into a candidate that it may well beat.
static bool needs_stock(const Search *search, const Candidate *candidate) {
    return search->evidence == BY_TRIAL && search->stock.state == CANDIDATE_ASSIGNED &&
           !defers_stock(search) && candidate->state != CANDIDATE_REDUCED &&
           !seems_harmless(search, candidate);
}

static void evaluate(Search *search, Candidate *candidate, double promise) {
    trace_step(search, candidate, "promises %.3f", promise);
    if (seems_harmless(search, candidate) && is_sure_to_fit(search, candidate)) {
        candidate->orders.vgprs = candidate->orders.agprs = candidate->orders.sgprs = 0;
        settle_for(search, candidate, "it is sure to fit, and LLVM's code cannot be better");
    } else if (search->evidence == BY_TRIAL) {
        evaluate_on_trial(search, candidate);
    } else {
        evaluate_without_trial(search, candidate);
    }
}

static void prepare(Search *search, Candidate *candidate, const Figures *stock) {
    if (candidate->state == CANDIDATE_REDUCED) {
        schedule_candidate(&search->generator, candidate);
        if (candidate->fits && !candidate->stored_words &&
            (!search->sample || candidate->tier < search->sample->tier))
            search->sample = candidate;
        Ratio time = expected_verdict(search, candidate, stock).time;
        trace_step(search, candidate, "is scheduled: estimated time %.3f, at worst %.3f", time.mean,
                   time.worst);
        if (time.mean > 1 && stock->vgpr_spills)
            generate_with_slack(search, candidate);
        return;
    }
    if (generate_with_slack(search, candidate))
        return;
    int lacking = assign_candidate(&search->generator, candidate);
    if (!lacking)
        return;
    trace_step(search, candidate, "lacks %d registers to be assigned", lacking);
    // LLVM would spill far more than the roomier one does.
    if (candidate->stored_words && lacking > tuning.most_left_to_llvm)
        candidate->state = CANDIDATE_CLOSED;
    // Where less pressure has not helped, the cause is another, such as a call.
    if (!candidate->lacked || lacking < candidate->lacked)
        generate_roomier(search, candidate, lacking);
}

// Each step can only lower a candidate's promise, so the most promising one takes the next.
static void advance_candidates(Search *search) {
    unsigned most_trials = search->context->options->trials;
    while (!search->settled &&
           (search->evidence != BY_TRIAL ||
            (search->trials < most_trials && search->stock.state != CANDIDATE_CLOSED))) {
        Figures stock = stock_to_beat(search);
        double promise;
        Candidate *candidate = most_promising(search, &stock, &promise);
        if (!candidate)
            return;
        if (needs_stock(search, candidate))
            measure_stock(search);
        else if (candidate->state == CANDIDATE_ASSIGNED)
            evaluate(search, candidate, promise);
        else
            prepare(search, candidate, &stock);
    }
}

static void finish_candidate(Search *search, Candidate *candidate) {
    schedule_candidate(&search->generator, candidate);
    assign_candidate(&search->generator, candidate);
}

// Nothing else pays, so the code may keep LLVM's order and only get our clauses.
static void try_clauses_only(Search *search) {
    PassSet passes = search->context->options->passes;
    if (!has_pass(passes, PASS_CLAUSE) || !search->generator.input->facts.xnack)
        return;
    const Figures *stock = &search->stock.figures;
    Figures worst = stock_to_beat(search);
    bool asked_for = !(passes & (1U << PASS_SINK | 1U << PASS_SCHEDULE));
    bool settled = worst.tier == search->best_case.tier && !worst.vgpr_spills && !worst.sgpr_spills;
    if (search->evidence == BY_ESTIMATE || (asked_for && settled)) {
        search->best = generate_clauses_only(search, search->evidence != BY_ESTIMATE);
        finish_candidate(search, search->best);
        return;
    }
    if (asked_for)
        measure_stock(search);
    if (!is_measured(&search->stock) || !(asked_for || stock->broken_clauses) || stock->vgpr_spills)
        return;
    Candidate *candidate = generate_clauses_only(search, false);
    finish_candidate(search, candidate);
    if (measure_candidate(search, candidate))
        hold_against_stock(search, candidate);
}

// With so little room, whether allocation succeeds at all can hang on the order.
static bool is_tight(const Target *target, const Function *function) {
    foreach_block (block, function) {
        foreach_instr (instr, block) {
            int words[FILE_COUNT + 1] = {0};
            foreach_operand (operand, instr)
                words[reg_of(function, operand)->file] += count_words(operand->lanes);
            if (!(instr->flags & INSTR_CALL) &&
                2 * words[FILE_VGPR] > target->allocatable.regs[FILE_VGPR])
                return true;
        }
    }
    return false;
}

static const char *reason_to_leave(const Search *search) {
    const Function *input = search->generator.input;
    bool forced = search->context->options->max_regs;
    if (!search->host->evaluator.evaluate)
        return NULL;
    // Whole-wave values need registers that nothing else uses, and LLVM crashes if there are none.
    if (function_has(input, INSTR_WHOLE_WAVE))
        return "whole-wave or whole-quad code needs registers that Spillway cannot count";
    if (function_has(input, INSTR_IN_FLIGHT))
        return "its inline asm may load into a register that LLVM must then neither copy nor spill";
    if ((forced || search->evidence != BY_TRIAL) && is_tight(search->context->target, input))
        return "one instruction needs most of its registers, and there is no trial";
    if (!forced && search->evidence != BY_TRIAL && !input->facts.kernel)
        return "there is no trial, and only that can show that its callers lose nothing";
    return NULL;
}

// A callee needs two trials for anything, and a better order alone seldom pays for a large one's.
static bool is_hopeless_callee(const Search *search, const Figures *ideal) {
    const Function *input = search->generator.input;
    const Target *target = search->context->target;
    return !input->facts.kernel && search->context->options->goal == GOAL_SPEED &&
           !search->estimated.vgpr_spills && !search->estimated.sgpr_spills &&
           function_instr_count(input) > (uint32_t)tuning.large_callee &&
           judge(target, GOAL_SPEED, ideal, &search->best_case).time.mean > tuning.clear_gain;
}

static void find_best(Search *search) {
    const Target *target = search->context->target;
    search->searched = true;
    Figures ideal = search->best_case;
    const Function *combined = search->generator.start.combined;
    if (combined)
        ideal.workload = least_workload(combined->arena, target, combined, search->context->cfg);
    if (is_hopeless_callee(search, &ideal)) {
        search->reason = "it is a large callee without spills, and its callers decide its waves";
        return;
    }
    if (!search->generator.input->facts.kernel)
        measure_stock(search);
    Figures stock = stock_to_beat(search);
    ideal.tier = target->top_tier;
    ideal.vgpr_spills = ideal.sgpr_spills = 0;
    double hope = judge(target, search->context->options->goal, &ideal, &stock).merit;
    trace_step(search, &search->stock, "could be beaten by %.3f at most", hope);
    search->reason = "no version promised a gain";
    if (hope < (search->evidence == BY_ESTIMATE ? tuning.least_gain : tuning.worth_a_trial)) {
        lift_caps(search);
        generate_tiers(search, search->stock.figures.tier, target->top_tier);
        advance_candidates(search);
    }
    if (search->presumed) {
        search->stock.state = CANDIDATE_ASSIGNED;
        search->stock.figures = search->estimated;
    }
    if (search->stock.state == CANDIDATE_CLOSED)
        search->reason = "LLVM could not finish its own code on trial";
    if (search->best == &search->stock)
        try_clauses_only(search);
}

void run_search(Search *search, const Host *host, const PassContext *context,
                const Function *input) {
    const Target *target = context->target;
    Pressure peak = peak_pressure(context->scratch, input),
             least = least_needed(context, input, peak);
    Figures estimated = estimate_figures(input->arena, target, input, context->cfg, peak);
    *search = (Search){
        .host = host,
        .context = context,
        .evidence = evidence_for(host, input),
        .generator = {.context = *context, .input = input, .input_peak = peak},
        .stock = {CANDIDATE_ASSIGNED, .function = input, .peak = peak, .figures = estimated},
        .estimated = estimated,
        .best_case = {.tier = MAX(tier_of(target, least), tier_of(target, target->allocatable)),
                      .vgpr_spills =
                          least.regs[FILE_VGPR] > vgprs_for_waves(target, target->min_waves),
                      .workload = least_workload(input->arena, target, input, context->cfg)},
        .least_spills = least.regs[FILE_VGPR] + least.regs[FILE_AGPR] -
                        target->allocatable.regs[FILE_VGPR] - target->allocatable.regs[FILE_AGPR],
        .optimism = 1,
        .best = &search->stock,
        .best_merit = 1};
    PassSet passes = context->options->passes & ~(1U << PASS_REWRITE | 1U << PASS_LONG_BRANCH);
    if (!passes || (search->reason = reason_to_leave(search)))
        return;
    combine_input(&search->generator);
    if (context->options->max_regs)
        finish_candidate(search, search->best = generate_forced(search));
    else
        find_best(search);
    trace_step(search, search->best, "is chosen");
    if (search->best != &search->stock && host->wants_stock)
        measure_candidate(search, &search->stock);
}

void end_search(Search *search) {
    arena_free(&search->generator.regions.arena);
}
