#include "explain/problem.h"

// Waves that save less of the modelled time than this are not worth a reader's attention.
#define WORTH_WAVES 0.95
// An array that costs less of it comes second to waves.
#define WORTH_SCRATCH 0.01

double time_ratio(const Workload *ours, int our_waves, const Workload *theirs, int their_waves) {
    Price price = price_workload(ours, our_waves), baseline = price_workload(theirs, their_waves);
    return compare_prices(&price, &baseline).mean;
}

const Attempt *find_attempt(const Diagnosis *diagnosis, RemedyKind kind) {
    foreach_item (attempt, diagnosis->attempts) {
        if (attempt->remedy.kind == kind)
            return attempt;
    }
    return NULL;
}

bool relieves(const Diagnosis *diagnosis, const Attempt *attempt) {
    const Figures *old = &diagnosis->figures, *new = attempt ? &attempt->figures : NULL;
    if (!new || new->vgpr_spills > old->vgpr_spills)
        return false;
    if (old->vgpr_spills)
        return 2 * new->vgpr_spills <= old->vgpr_spills;
    int waves = occupancy(&diagnosis->reach, old->used);
    return attempt->waves > waves || (old->scratch && !new->scratch) ||
           (attempt->waves == waves && old->sgpr_spills && !new->sgpr_spills);
}

int kept_by_calls(const Facts *facts, int vgprs) {
    int kept = 0;
    for (int reg = 0; reg < MIN(vgprs, REGS_IN_FILE); reg++)
        kept += !mask_has(&facts->clobbered_vgprs, (unsigned)reg);
    return kept;
}

static void price_waves(const Diagnosis *diagnosis, Problem *problem) {
    const Target *target = &diagnosis->reach;
    const Workload *workload = diagnosis->figures.workload;
    int tier = tier_of(target, diagnosis->figures.used);
    problem->waves = waves_of_tier(target, tier);
    problem->next_time = problem->best_time = 1;
    if (problem->waves >= target->max_waves)
        return;
    while (waves_of_tier(target, tier) == problem->waves)
        tier++;
    problem->next_tier = tier;
    problem->next_waves = waves_of_tier(target, tier);
    problem->next_time = time_ratio(workload, problem->next_waves, workload, problem->waves);
    problem->best_time = time_ratio(workload, target->max_waves, workload, problem->waves);
}

static Symptom find_symptom(const Diagnosis *diagnosis, const Problem *problem) {
    const Figures *figures = &diagnosis->figures;
    bool kernel = diagnosis->facts.kernel;
    if (figures->vgpr_spills)
        return SYMPTOM_SPILLS;
    // The time in callees is only roughly modelled, so waves that calls keep out always count.
    bool calls = kernel && diagnosis->callees.count;
    if (diagnosis->arrays.count && (calls || diagnosis->scratch_cost >= WORTH_SCRATCH))
        return SYMPTOM_SCRATCH;
    Pressure live;
    foreach_file (file)
        live.regs[file] = diagnosis->peaks[file].live;
    if (kernel && problem->next_waves &&
        (problem->best_time < WORTH_WAVES ||
         (calls && occupancy(&diagnosis->reach, live) > problem->waves)))
        return SYMPTOM_WAVES;
    if (diagnosis->arrays.count || (calls && figures->scratch))
        return SYMPTOM_SCRATCH;
    if (figures->sgpr_spills)
        return SYMPTOM_SCALAR_SPILLS;
    return problem->next_waves ? SYMPTOM_SPARE_WAVES : SYMPTOM_NONE;
}

static RegFile short_file(const Diagnosis *diagnosis, const Problem *problem) {
    const Target *target = &diagnosis->reach;
    Pressure vectors = diagnosis->figures.used;
    vectors.regs[FILE_SGPR] = 0;
    if (problem->symptom == SYMPTOM_SCALAR_SPILLS ||
        (problem->symptom != SYMPTOM_SPILLS && occupancy(target, vectors) > problem->waves))
        return FILE_SGPR;
    const Peak *peaks = diagnosis->peaks;
    return peaks[FILE_AGPR].live > peaks[FILE_VGPR].live ? FILE_AGPR : FILE_VGPR;
}

static void count_registers(const Diagnosis *diagnosis, Problem *problem) {
    const Target *target = &diagnosis->reach;
    RegFile file = problem->file;
    bool for_waves = !problem->spills && problem->next_tier;
    problem->live = diagnosis->peaks[file].live;
    problem->used = diagnosis->figures.used.regs[file];
    problem->allowed = target->allocatable.regs[file];
    if (file == FILE_SGPR) {
        problem->allowed =
            for_waves ? sgprs_for_waves(target, problem->next_tier) : problem->allowed;
        return;
    }
    int footprint = vgprs_for_waves(target, for_waves ? problem->next_tier : target->min_waves);
    Pressure live = {{0, diagnosis->peaks[FILE_VGPR].live, diagnosis->peaks[FILE_AGPR].live}};
    problem->joint = target->processor->agprs == AGPRS_UNIFIED && live.regs[FILE_AGPR] &&
                     (for_waves || vector_footprint(target, live) > footprint);
    if (problem->joint)
        problem->live = vector_footprint(target, live);
    if (problem->joint || for_waves) {
        problem->used = vector_footprint(target, diagnosis->figures.used);
        problem->allowed = footprint;
    }
}

static bool calls_are_to_blame(const Diagnosis *diagnosis, const Problem *problem) {
    const Facts *facts = &diagnosis->facts;
    if (!diagnosis->callees.count)
        return false;
    if (relieves(diagnosis, find_attempt(diagnosis, REMEDY_INLINE)))
        return true;
    if (problem->live > problem->allowed)
        return false;
    if (problem->file == FILE_SGPR)
        return problem->live + (int)facts->call_clobbers > problem->allowed;
    return (!problem->spills && (int)facts->callee_vgprs > problem->allowed) ||
           diagnosis->across_calls > kept_by_calls(facts, problem->allowed);
}

static Cause find_cause(const Diagnosis *diagnosis, const Problem *problem) {
    if (problem->symptom == SYMPTOM_NONE)
        return CAUSE_NONE;
    if (problem->symptom == SYMPTOM_SCRATCH)
        return diagnosis->arrays.count ? CAUSE_ARRAY : CAUSE_CALL;
    if (diagnosis->hungriest.name && !problem->spills)
        return CAUSE_UNKNOWN_CALL;
    if (calls_are_to_blame(diagnosis, problem))
        return CAUSE_CALL;
    if (relieves(diagnosis, find_attempt(diagnosis, REMEDY_UNSCHEDULE)))
        return CAUSE_SCHEDULE;
    if (problem->live > problem->allowed)
        return CAUSE_PRESSURE;
    return problem->spills && !diagnosis->facts.kernel ? CAUSE_SAVES : CAUSE_ALLOCATION;
}

Problem find_problem(const Diagnosis *diagnosis) {
    Problem problem = {0};
    price_waves(diagnosis, &problem);
    problem.symptom = find_symptom(diagnosis, &problem);
    problem.spills = problem.symptom == SYMPTOM_SPILLS || problem.symptom == SYMPTOM_SCALAR_SPILLS;
    problem.file = short_file(diagnosis, &problem);
    count_registers(diagnosis, &problem);
    problem.cause = find_cause(diagnosis, &problem);
    return problem;
}
