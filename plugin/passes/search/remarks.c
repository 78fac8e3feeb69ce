// Says what the search kept, what it turned down, and what more is on offer.
#include "passes/search/judge.h"
#include "passes/search/state.h"

// A merit below this is more than noise.
#define WORTH_A_REMARK 0.99

static void remark_on_offer(Search *search) {
    const Figures *best = &search->best.figures;
    if (search->context->options->goal != GOAL_SPEED)
        return;
    climb_on(&search->ladder);
    Rung *offer = NULL;
    foreach_item (rung, search->ladder.rungs) {
        int waves = (*rung)->version.waves;
        if (waves > (offer ? offer->version.waves : best->waves) &&
            (!(*rung)->tried || (*rung)->cycles > 0))
            offer = *rung;
    }
    if (!offer)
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

void remark_on_choice(Search *search) {
    Remarks *remarks = search->context->remarks;
    Choice *choice = &search->best;
    if (choice->decided) {
        measure_choice(search->pipeline, search->context, search->evidence, choice);
        measure_stock(search);
    }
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
        merit(search->context->options->goal, new, old) < WORTH_A_REMARK)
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
