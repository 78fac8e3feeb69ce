#include "search/remarks.h"

#include "search/generate.h"
#include "search/search.h"

#define PASS "spillway"

static int waves_of(const Search *search, const Figures *figures) {
    return waves_of_tier(search->context->target, figures->tier);
}

static Verdict verdict_on(const Search *search, const Figures *ours, const Figures *theirs) {
    return judge(search->context->target, search->context->options->goal, ours, theirs);
}

static void remark_on_keeping(const Search *search) {
    Remarks *remarks = search->context->remarks;
    remark(remarks, REMARK_MISSED, PASS, "Kept", NULL, "kept LLVM's code: {Reason:s}",
           search->reason);
    if (!search->rejected)
        return;
    const Figures *ours = &search->rejected->figures;
    Ratio time = verdict_on(search, ours, &search->stock.figures).time;
    remark_more(
        remarks,
        " (Spillway's: {Waves:d} wave(s), {VGPRSpills:d} VGPR spill(s), {SGPRSpills:d} SGPR "
        "spill(s), {Cycles:f} times the modelled cycles, and {WorstCycles:f} under the worst "
        "guess)",
        waves_of(search, ours), ours->vgpr_spills, ours->sgpr_spills, time.mean, time.worst);
}

static void remark_on_choice(Search *search) {
    Remarks *remarks = search->context->remarks;
    const Target *target = search->context->target;
    Candidate *best = search->best;
    if (best->orders.min_waves)
        remark(
            remarks, REMARK_PASSED, PASS, "CapLifted", NULL,
            "LDS lets only {Waves:d} waves launch, so the registers that waves-per-eu keeps back "
            "for {Asked:d} are used: {VGPRs:d} VGPRs in place of {Cap:d}",
            target->max_waves, target->min_waves, (int)best->orders.vgprs,
            vgprs_for_waves(target, target->min_waves));
    if (!measure_candidate(search, best))
        return;
    const Figures *old = &search->stock.figures, *new = &best->figures;
    remark(remarks, REMARK_ANALYSIS, PASS, "Chosen", NULL,
           "chose version {Version:d} of {Versions:d}|{TrialVGPRs:d}{TrialAGPRs:d}{TrialSGPRs:d}"
           "{TrialVGPRSpills:d}{TrialSGPRSpills:d}{TrialScratch:d}",
           best->number, (int)search->candidates.count, new->used.regs[FILE_VGPR],
           new->used.regs[FILE_AGPR], new->used.regs[FILE_SGPR] + target->extra_sgprs,
           new->vgpr_spills, new->sgpr_spills, new->scratch);
    if (!measure_candidate(search, &search->stock))
        return;
    Verdict verdict = verdict_on(search, new, old);
    if (is_better(verdict))
        remark(remarks, REMARK_PASSED, PASS, "Improved", NULL,
               "against LLVM alone: waves {StockWaves:d} -> {Waves:d}, VGPRs {StockVGPRs:d} -> "
               "{VGPRs:d}, VGPR spills {StockVGPRSpills:d} -> {VGPRSpills:d}, SGPR spills "
               "{StockSGPRSpills:d} -> {SGPRSpills:d}, modelled cycles times {Cycles:f}"
               "|{StockSGPRs:d}",
               waves_of(search, old), waves_of(search, new), old->used.regs[FILE_VGPR],
               new->used.regs[FILE_VGPR], old->vgpr_spills, new->vgpr_spills, old->sgpr_spills,
               new->sgpr_spills, verdict.time.mean,
               old->used.regs[FILE_SGPR] + target->extra_sgprs);
}

// Only a whole compilation with the other goal tells what that gives; see advice/attempts.c.
static bool other_goal_may_differ(Search *search) {
    const Candidate *best = search->best;
    const Target *target = search->context->target;
    int waves = waves_of(search, &best->figures);
    if (search->context->options->goal != GOAL_SPEED)
        return best != &search->stock;
    if (waves < target->max_waves) {
        if (!search->candidates.count && !search->refusals.list.count)
            generate_tiers(search, best->figures.tier + 1, target->top_tier);
        generate_costly_tiers(search);
    }
    foreach_item (each, search->candidates) {
        const Candidate *candidate = *each;
        bool fell_short = is_measured(candidate) && (candidate->figures.vgpr_spills ||
                                                     candidate->figures.tier < candidate->tier);
        if (candidate->fits && !fell_short &&
            (best->figures.vgpr_spills || waves_of_tier(target, candidate->tier) > waves))
            return true;
    }
    return false;
}

void remark_on_search(Search *search) {
    const PassContext *context = search->context;
    const Candidate *best = search->best;
    if (best != &search->stock)
        remark_on_choice(search);
    else if (search->reason)
        remark_on_keeping(search);
    search->goal_matters = search->searched && other_goal_may_differ(search);
    if (best->reduced.combined == search->generator.start.combined)
        remarks_append(context->remarks, &search->generator.combining);
    remarks_append(context->remarks, &search->refusals);
    remark_on_moves(context->remarks, best->reduced.sink.moves);
    if (best->stages[PASS_SCHEDULE])
        remark_on_schedule(context, search->generator.input, best->stages[PASS_SCHEDULE]);
    remarks_append(context->remarks, &best->remarks);
}
