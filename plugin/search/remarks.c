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
    remark_more(remarks,
                " (Spillway's: {Waves:d} waves, {VGPRSpills:d} VGPR spills, {SGPRSpills:d} SGPR "
                "spills, {Cycles:f} times the modelled cycles)",
                waves_of(search, ours), ours->vgpr_spills, ours->sgpr_spills,
                verdict_on(search, ours, &search->stock.figures).time.mean);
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

static void remark_on_offer(Search *search) {
    const Candidate *best = search->best;
    int waves = waves_of(search, &best->figures);
    if (search->context->options->goal != GOAL_SPEED || search->context->options->max_regs ||
        waves >= search->context->target->max_waves)
        return;
    if (!search->candidates.count && !search->refusals.list.count)
        generate_tiers(search, best->figures.tier + 1, search->context->target->top_tier);
    generate_costly_tiers(search);
    Candidate *offer = NULL;
    foreach_item (each, search->candidates) {
        Candidate *candidate = *each;
        bool fell_short = is_measured(candidate) && (candidate->figures.vgpr_spills ||
                                                     candidate->figures.tier < candidate->tier);
        if (candidate->fits && !fell_short && candidate->tier > (offer ? offer->tier : 0))
            offer = candidate;
    }
    if (!offer || waves_of_tier(search->context->target, offer->tier) <= waves)
        return;
    if (offer->state == CANDIDATE_REDUCED)
        schedule_candidate(&search->generator, offer);
    Figures offered = offer->figures;
    offered.tier = offer->tier;
    remark(
        search->context->remarks, REMARK_MISSED, PASS, "Offer", NULL,
        "{OfferWaves:d} waves instead of {Waves:d} are on offer, at {Price:f} times the modelled "
        "cycles; -spillway-goal=occupancy takes them",
        waves_of(search, &offered), waves, verdict_on(search, &offered, &best->figures).time.mean);
}

void remark_on_search(Search *search) {
    const PassContext *context = search->context;
    const Candidate *best = search->best;
    if (best != &search->stock)
        remark_on_choice(search);
    else if (search->reason)
        remark_on_keeping(search);
    if (search->searched)
        remark_on_offer(search);
    remarks_append(context->remarks, &search->refusals);
    remark_on_moves(context->remarks, best->reduced.sink.moves);
    if (best->stages[PASS_SCHEDULE])
        remark_on_schedule(context, search->generator.input, best->stages[PASS_SCHEDULE]);
    remarks_append(context->remarks, &best->remarks);
}
