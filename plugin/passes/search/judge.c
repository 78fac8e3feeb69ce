#include "passes/search/judge.h"

#include <math.h>

// Misses in the cache make real latency longer than the model's, so waves are worth a little more
// than it says: cycles are divided by waves to this power.
#define WAVE_BONUS 0.2
#define WAVE_BONUS_FOR_OCCUPANCY 12.0
// What spills cost beyond their instructions: scratch memory, or a VGPR for their lanes. The first
// spill of a kind counts as several.
#define VGPR_SPILL_PENALTY 0.002
#define SGPR_SPILL_PENALTY 0.0005
#define FIRST_SPILL 15
// Modelled cycles against LLVM's that count as no harm: beside a gain in waves or spills, and
// alone.
#define TOLERANCE 1.04
#define NOISE 1.005
// Where LLVM spills, a copy on trial may differ from the function itself by this share of spills.
#define SPILL_DOUBT 0.02

static double spill_penalty(const Figures *figures) {
    int vgprs = figures->vgpr_spills, sgprs = figures->sgpr_spills;
    return VGPR_SPILL_PENALTY * (vgprs ? vgprs + FIRST_SPILL : 0) +
           SGPR_SPILL_PENALTY * (sgprs ? sgprs + 2 * FIRST_SPILL : 0);
}

double merit(Goal goal, const Figures *figures, const Figures *stock) {
    double cycles =
        sqrt(figures->cycles / stock->cycles * figures->rated_cycles / stock->rated_cycles);
    double bonus = goal == GOAL_OCCUPANCY ? WAVE_BONUS_FOR_OCCUPANCY : WAVE_BONUS;
    double spills = spill_penalty(figures) - spill_penalty(stock);
    return cycles / pow((double)figures->waves / stock->waves, bonus) *
           exp(MAX(-4, MIN(spills, 4)));
}

double slowdown(const Figures *figures, const Figures *stock) {
    return MAX(figures->cycles / stock->cycles, figures->rated_cycles / stock->rated_cycles);
}

static bool spills_more(const Figures *figures, const Figures *stock) {
    if (figures->waves > stock->waves && figures->vgpr_spills)
        return true; // it would have none with fewer waves
    if (figures->vgpr_spills > stock->vgpr_spills - (int)(SPILL_DOUBT * stock->vgpr_spills))
        return true;
    return figures->sgpr_spills > stock->sgpr_spills && figures->vgpr_spills == stock->vgpr_spills;
}

const char *find_harm(Goal goal, const Figures *figures, const Figures *stock) {
    if (figures->waves < stock->waves)
        return "it has fewer waves";
    if (spills_more(figures, stock))
        return "it spills as much or more";
    if (goal == GOAL_OCCUPANCY &&
        (figures->waves > stock->waves || (stock->vgpr_spills && !figures->vgpr_spills)))
        return NULL;
    bool gains = figures->waves > stock->waves || figures->vgpr_spills < stock->vgpr_spills ||
                 figures->sgpr_spills < stock->sgpr_spills;
    if (!gains && figures->broken_clauses > stock->broken_clauses)
        return "XNACK breaks more of its clauses";
    // Slow instructions at their own rate may take the place of spills, whose traffic the model
    // counts at the full rate of a cache that holds them all.
    double relief = exp(MIN(0, MAX(-4, spill_penalty(figures) - spill_penalty(stock))));
    double worst =
        MAX(figures->cycles / stock->cycles, figures->rated_cycles / stock->rated_cycles * relief);
    return worst > (gains ? TOLERANCE : NOISE) ? "it takes more modelled cycles" : NULL;
}

bool is_surely_harmless(const Figures *figures, const Figures *best_case) {
    return (figures->waves > best_case->waves || best_case->vgpr_spills) &&
           !find_harm(GOAL_SPEED, figures, best_case);
}
