#include "rewrite/verdict.h"

#include "rewrite/tuning.h"
#include "search/judge.h"

static Figures with_long_loops(Arena *arena, Figures figures) {
    Workload *workload = copy_workload(arena, figures.workload);
    for (uint32_t id = 1; id < workload->phases.count; id++) {
        Phase *phase = &workload->phases.items[id];
        phase->trips = phase->counted ? phase->trips : LONG_LOOP;
        phase->counted = true;
    }
    figures.workload = workload;
    return figures;
}

static double hot_vector_work(const Target *target, const Figures *figures) {
    HotSpot spot = find_hot_spot(figures->workload, waves_of_tier(target, figures->tier));
    return spot.phase->demands[MEMORY_L2][BRANCHES_BOTH].busy[UNIT_VALU];
}

// What the judge has found, unless docs/rewrites.md makes an allowance for it.
static const char *harm_of(Arena *arena, Goal goal, const Outcome *unchanged,
                           const Figures *rewritten, Verdict verdict) {
    const Target *target = &unchanged->target;
    Figures ours = with_long_loops(arena, *rewritten);
    Figures theirs = with_long_loops(arena, unchanged->stock);
    if (verdict.time.mean > CLEAR_GAIN &&
        hot_vector_work(target, &ours) > SAME_WORK * hot_vector_work(target, &theirs))
        return verdict.harm;
    if (theirs.scratch && !ours.scratch && verdict.time.mean <= GAIN_WITHOUT_SCRATCH &&
        verdict.time.worst <= SETUP_TOLERANCE)
        ours.workload = theirs.workload;
    return judge(target, goal, &ours, &theirs).harm;
}

double time_without_waits(const Outcome *outcome) {
    enum { PLENTY = 64 }; // of waves, which hide them all
    const Figures *figures = &outcome->figures;
    Price ideal = price_workload(figures->workload, PLENTY);
    Price real = price_workload(figures->workload, waves_of_tier(&outcome->target, figures->tier));
    return compare_prices(&ideal, &real).mean;
}

RewriteVerdict judge_rewrite(Arena *arena, Goal goal, const Outcome *unchanged,
                             const Figures *rewritten, bool moves_loads) {
    Verdict with = judge(&unchanged->target, goal, rewritten, &unchanged->stock);
    Verdict without = judge(&unchanged->target, goal, &unchanged->figures, &unchanged->stock);
    RewriteVerdict verdict = {with.harm, with.time, with.time.mean / without.time.mean,
                              rewritten->tier < unchanged->figures.tier ||
                                  rewritten->vgpr_spills > unchanged->figures.vgpr_spills};
    bool deserves_allowance =
        rewritten->tier >= unchanged->figures.tier || verdict.gain <= CLEAR_GAIN;
    if (with.harm && deserves_allowance &&
        with.time.worst <= (moves_loads ? PREFETCH_TOLERANCE : SETUP_TOLERANCE))
        verdict.refusal = harm_of(arena, goal, unchanged, rewritten, with);
    bool has_free_waves = rewritten->tier > unchanged->figures.tier && verdict.gain <= FREE_WAVES;
    if (!verdict.refusal && !has_free_waves && with.merit > LEAST_GAIN * without.merit)
        verdict.refusal = "it gains too little";
    return verdict;
}
