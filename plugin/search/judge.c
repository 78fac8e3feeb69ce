#include "search/judge.h"

#include "search/tuning.h"

#include <math.h>

// Where waves are not known, they are also priced as if LDS or a caller forbade all that were
// gained, and half of the rest.
static Ratio time_against(const Target *target, const Figures *ours, const Figures *theirs) {
    int our_waves = waves_of_tier(target, ours->tier);
    int their_waves = waves_of_tier(target, theirs->tier);
    int group = MIN(ours->workload->group_waves, their_waves);
    int limits[] = {MAX(our_waves, their_waves), their_waves,
                    MAX(group, their_waves / 2 / group * group)};
    int guesses = target->waves_unknown ? (int)COUNT_OF(limits) : 1;
    Ratio all = {0};
    double mean = 1;
    Price price, baseline;
    for (int i = 0; i < guesses; i++) {
        if (!i || limits[i] < our_waves)
            price = price_workload(ours->workload, MIN(our_waves, limits[i]));
        if (!i || limits[i] < their_waves)
            baseline = price_workload(theirs->workload, MIN(their_waves, limits[i]));
        Ratio ratio = compare_prices(&price, &baseline);
        mean *= pow(ratio.mean, 1.0 / guesses);
        all = ratio.worst > all.worst ? ratio : all;
    }
    all.mean = mean;
    return all;
}

static double spill_penalty(const Figures *figures) {
    int vgprs = figures->vgpr_spills, sgprs = figures->sgpr_spills;
    return tuning.vgpr_spill_penalty * (vgprs ? vgprs + tuning.first_spill : 0) +
           tuning.sgpr_spill_penalty * (sgprs ? sgprs + tuning.first_spill : 0) +
           tuning.broken_clause_penalty * figures->broken_clauses;
}

// Its callers were given the registers that theirs leaves alone, and are charged for what it uses.
static const char *harm_to_callers(const Figures *ours, const Figures *theirs) {
    if (!ours->callable || !theirs->callable)
        return NULL;
    for (uint32_t i = 0; i < MIN(ours->preserved_words, theirs->preserved_words); i++) {
        if (theirs->preserved[i] & ~ours->preserved[i])
            return "it overwrites a register that its callers could otherwise keep";
    }
    return fits(ours->used, theirs->used) ? NULL : "its callers would be charged more registers";
}

const char *harm_in_counts(const Figures *ours, const Figures *theirs) {
    bool sheds_scratch = !ours->scratch && theirs->scratch && !theirs->vgpr_spills;
    if (ours->tier < theirs->tier && !sheds_scratch)
        return "it has fewer waves";
    if (ours->vgpr_spills > theirs->vgpr_spills)
        return "it spills more VGPRs";
    if (ours->vgpr_spills && ours->tier > theirs->tier)
        return "it spills for the sake of more waves";
    if (ours->sgpr_spills > theirs->sgpr_spills && ours->vgpr_spills == theirs->vgpr_spills)
        return "it spills more SGPRs";
    return ours->scratch > theirs->scratch ? "it needs more scratch" : NULL;
}

Verdict judge(const Target *target, Goal goal, const Figures *ours, const Figures *theirs) {
    const char *harm = harm_in_counts(ours, theirs), *to_callers = harm_to_callers(ours, theirs);
    Verdict verdict = {harm ? harm : to_callers, time_against(target, ours, theirs),
                       .tolerance = INFINITY, .harms_callers = to_callers};
    double waves = (double)waves_of_tier(target, ours->tier) / waves_of_tier(target, theirs->tier);
    double bonus = goal == GOAL_OCCUPANCY  ? tuning.wave_bonus_for_occupancy
                   : target->waves_unknown ? 0
                                           : tuning.wave_bonus;
    double spills = MAX(-1.0, MIN(spill_penalty(ours) - spill_penalty(theirs), 1.0));
    verdict.merit = verdict.time.mean / pow(waves, bonus) * exp(spills);

    bool sheds_spills = ours->vgpr_spills < theirs->vgpr_spills;
    if (verdict.harm ||
        (goal == GOAL_OCCUPANCY && (waves > 1 || (sheds_spills && !ours->vgpr_spills))))
        return verdict;
    bool gains = verdict.time.mean < tuning.clear_gain;
    verdict.tolerance = gains && sheds_spills ? tuning.tolerance_without_spills
                        : gains || (sheds_spills && !ours->vgpr_spills)
                            ? tuning.tolerance_beside_gain
                            : tuning.tolerance;
    if (verdict.time.worst > verdict.tolerance)
        verdict.harm = "it takes more modelled time under some guess";
    return verdict;
}

bool is_better(Verdict verdict) {
    return !verdict.harm && verdict.merit < tuning.least_gain;
}
