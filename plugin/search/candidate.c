#include "search/candidate.h"

#include "analysis/liveness.h"
#include "cost/estimate.h"
#include "passes/assign.h"
#include "passes/clause.h"
#include "passes/combine.h"
#include "passes/spill.h"
#include "search/tuning.h"

Reduced unreduced(const Generator *generator) {
    return (Reduced){.function = generator->input,
                     .peak = generator->input_peak,
                     .sink = {.copies_left = generator->context.options->sink_copy_limit}};
}

static PassContext context_into(const Generator *generator, Remarks *remarks) {
    PassContext context = generator->context;
    remarks->arena = generator->input->arena;
    context.remarks = context.remarks ? remarks : NULL;
    return context;
}

void combine_input(Generator *generator) {
    Reduced *start = &generator->start;
    *start = unreduced(generator);
    PassContext context = context_into(generator, &generator->combining);
    static Function *(*const steps[])(const PassContext *, const Function *) = {
        propagate_copies, pair_clearings, combine_logic};
    for (size_t i = 0; has_pass(context.options->passes, PASS_COMBINE) && i < COUNT_OF(steps);
         i++) {
        const Function *result = steps[i](&context, start->function);
        if (result)
            start->function = start->combined = result;
    }
    if (start->combined)
        start->peak = peak_pressure(context.scratch, start->combined);
}

// Returns whether that brought the peak nearer to the limit.
static bool reorder(Generator *generator, Candidate *candidate) {
    Reduced *reduced = &candidate->reduced;
    int before = shortfall(reduced->peak, candidate->limit);
    if (has_pass(candidate->passes, PASS_SCHEDULE))
        reduced->function =
            schedule_for_pressure(&generator->context, &generator->regions, reduced->function,
                                  candidate->limit, &reduced->peak);
    return shortfall(reduced->peak, candidate->limit) < before;
}

static bool sink_values(const Generator *generator, Candidate *candidate) {
    Reduced *reduced = &candidate->reduced;
    if (!has_pass(candidate->passes, PASS_SINK))
        return false;
    candidate->refusals = (Remarks){0};
    PassContext context = context_into(generator, &candidate->refusals);
    Function *sunk =
        sink(&context, reduced->function, candidate->limit, &reduced->sink, &reduced->peak);
    if (sunk)
        reduced->sunk = reduced->function = sunk;
    return sunk;
}

// Sink sees exact pressure in the least order, so that it only makes again what no order can fit.
// Its clones in turn give the scheduler new freedom.
void reduce_pressure(Generator *generator, Candidate *candidate) {
    const Reduced *reduced = &candidate->reduced;
    PassContext context = context_into(generator, &candidate->refusals);
    for (int turn = 0; !fits(reduced->peak, candidate->limit); turn++) {
        bool progress = reorder(generator, candidate) || !turn;
        if (!progress || fits(reduced->peak, candidate->limit) ||
            turn == tuning.most_alternations || !sink_values(generator, candidate))
            break;
    }
    // SGPRs that spill at any number of waves do not stand in the way of more.
    Pressure needed = reduced->peak;
    needed.regs[FILE_SGPR] =
        MIN(needed.regs[FILE_SGPR], context.target->allocatable.regs[FILE_SGPR]);
    candidate->fits = fits(needed, candidate->budget);
    if (context.remarks && !fits(reduced->peak, candidate->budget) &&
        has_pass(candidate->passes, PASS_SCHEDULE))
        remark_on_overflows(&context, &generator->regions, reduced->function, candidate->budget);
    candidate->function = reduced->function;
    candidate->peak = reduced->peak;
    candidate->stages[PASS_COMBINE] = reduced->combined;
    candidate->stages[PASS_SINK] = reduced->sunk;
    candidate->state = CANDIDATE_REDUCED;
}

bool spill_candidate(Generator *generator, Candidate *candidate) {
    PassContext context = context_into(generator, &candidate->remarks);
    Function *function = spill(&context, candidate->function,
                               candidate->limit.regs[FILE_VGPR] -
                                   tuning.reloads_in_flight * (candidate->has_slack ? 3 : 1),
                               &candidate->stored_words);
    if (!function)
        return false;
    candidate->function = candidate->stages[PASS_SPILL] = function;
    candidate->peak = peak_pressure(context.scratch, function);
    candidate->fits = true;
    return true;
}

void schedule_candidate(Generator *generator, Candidate *candidate) {
    ASSERT(candidate->state == CANDIDATE_REDUCED);
    PassContext context = context_into(generator, &candidate->remarks);
    Arena *arena = generator->input->arena;
    if (has_pass(candidate->passes, PASS_SCHEDULE)) {
        candidate->function = schedule_for_throughput(
            &context, &generator->regions, candidate->function, candidate->limit,
            waves_of_tier(context.target, candidate->tier), &candidate->peak);
        if (is_reordered(candidate->function))
            candidate->stages[PASS_SCHEDULE] = candidate->function;
    }
    if (has_pass(candidate->passes, PASS_CLAUSE)) {
        Function *function = function_share(arena, candidate->function);
        candidate->orders.own_clauses = true;
        if (form_clauses(&context, function, candidate->limit))
            candidate->function = candidate->stages[PASS_CLAUSE] = function;
    }
    candidate->figures =
        estimate_figures(arena, context.target, candidate->function, context.cfg, candidate->peak);
    candidate->figures.vgpr_spills += candidate->stored_words;
    candidate->state = CANDIDATE_SCHEDULED;
}

int assign_candidate(const Generator *generator, Candidate *candidate) {
    ASSERT(candidate->state == CANDIDATE_SCHEDULED);
    candidate->state = CANDIDATE_ASSIGNED;
    if (!has_pass(candidate->passes, PASS_ASSIGN) || !candidate->fits)
        return 0;
    PassContext context = context_into(generator, &candidate->remarks);
    Function *function = function_share(generator->input->arena, candidate->function);
    Pressure budget = candidate->budget;
    // SGPRs spill into the lanes of VGPRs, which LLVM takes from the top before it reads any hint.
    int excess = candidate->peak.regs[FILE_SGPR] + 2 * tuning.sgpr_margin - budget.regs[FILE_SGPR];
    budget.regs[FILE_VGPR] -=
        (MAX(excess, 0) + context.target->wave_size - 1) / context.target->wave_size;
    int lacking = assign_registers(&context, function, budget);
    candidate->assigned = !lacking;
    candidate->function = candidate->stages[PASS_ASSIGN] = function;
    return lacking;
}

PassSet changed_by(const Candidate *candidate) {
    PassSet changed = 0;
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        changed |= candidate->stages[pass] ? 1U << pass : 0;
    return changed;
}
