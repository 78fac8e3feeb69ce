// Quotes the remedies that were compiled on trial and helped.
#include "explain/parts.h"

// Of the modelled time: a loss that fewer spills make up for.
#define NO_LOSS 1.01

static bool helps(const Diagnosis *diagnosis, const Attempt *attempt) {
    // The model runs a callee's loops once, so it cannot tell what inlining does to the time.
    if (attempt->remedy.kind == REMEDY_INLINE)
        return relieves(diagnosis, attempt) &&
               (attempt->waves >= occupancy(&diagnosis->reach, diagnosis->figures.used) ||
                attempt->time <= CLEAR_GAIN);
    bool spills = diagnosis->figures.vgpr_spills;
    return attempt->time <= CLEAR_GAIN ||
           (spills && attempt->time <= NO_LOSS && relieves(diagnosis, attempt));
}

void rank_attempts(Explainer *explainer) {
    if (explainer->problem.symptom <= SYMPTOM_SPARE_WAVES)
        return;
    foreach_item (attempt, explainer->diagnosis->attempts) {
        if (!helps(explainer->diagnosis, attempt))
            continue;
        PUSH(explainer->remarks->arena, explainer->helpful, attempt);
        const Attempt **ranked = explainer->helpful.items;
        for (uint32_t at = explainer->helpful.count - 1; at && ranked[at - 1]->time > attempt->time;
             at--) {
            ranked[at] = ranked[at - 1];
            ranked[at - 1] = attempt;
        }
    }
}

bool has_tried_more_waves(const Explainer *explainer) {
    foreach_item (attempt, explainer->diagnosis->attempts) {
        if (explainer->problem.symptom == SYMPTOM_WAVES &&
            attempt->waves > explainer->problem.waves && !attempt->figures.vgpr_spills)
            return true;
    }
    return false;
}

static void say_group_size(Remarks *remarks, const Diagnosis *diagnosis, const Remedy *remedy) {
    const Facts *facts = &diagnosis->facts;
    if (facts->min_group_size > 1 || facts->max_group_size < DEFAULT_GROUP_SIZE)
        remark_more(remarks, "groups of {Value:d} work-items in place of the declared {Declared:d}",
                    remedy->value, (int)facts->max_group_size);
    else
        remark_more(remarks,
                    diagnosis->opencl ? "__attribute__((amdgpu_flat_work_group_size(1, {Value:d})))"
                                      : "__launch_bounds__({Value:d})",
                    remedy->value);
    if (remedy->drops_waves)
        remark_more(remarks, " and no {Dropped:s}", "waves-per-eu");
}

void say_remedy(const Explainer *explainer, const Remedy *remedy) {
    Remarks *remarks = explainer->remarks;
    const Diagnosis *diagnosis = explainer->diagnosis;
    switch (remedy->kind) {
    case REMEDY_GROUP_SIZE:
        say_group_size(remarks, diagnosis, remedy);
        break;
    case REMEDY_WAVES:
        remark_more(remarks, "amdgpu_waves_per_eu({Value:d})", remedy->value);
        if (diagnosis->facts.min_waves && !diagnosis->waves_by_rewrite && !diagnosis->opencl)
            remark_more(remarks, ", or that as the second argument of __launch_bounds__");
        break;
    case REMEDY_NUM_VGPR:
        remark_more(remarks, "no amdgpu_num_vgpr");
        break;
    case REMEDY_INLINE:
        remark_more(remarks, "always_inline on {Value:s}", remedy->callees);
        break;
    case REMEDY_UNSCHEDULE:
        remark_more(remarks, "no sched_barrier, sched_group_barrier or iglp_opt");
        break;
    case REMEDY_GOAL:
        remark_more(remarks, "-spillway-goal={Value:s}",
                    remedy->value == GOAL_SPEED ? "speed" : "occupancy");
        break;
    case REMEDY_TRIALS:
        remark_more(remarks, "-spillway-trials={Value:d}", remedy->value);
        break;
    default:
        remark_more(remarks, "-spillway-passes={Value:s}", "all");
    }
}

static void explain_attempt(const Explainer *explainer, const Attempt *attempt) {
    static const char *const names[REMEDY_COUNT] = {
        [REMEDY_GROUP_SIZE] = "group-size", [REMEDY_WAVES] = "waves-per-eu",
        [REMEDY_NUM_VGPR] = "num-vgpr",     [REMEDY_INLINE] = "inline",
        [REMEDY_UNSCHEDULE] = "unschedule", [REMEDY_GOAL] = "goal",
        [REMEDY_TRIALS] = "trials",         [REMEDY_PASSES] = "passes"};
    Remarks *remarks = explainer->remarks;
    const Diagnosis *diagnosis = explainer->diagnosis;
    const Figures *old = &diagnosis->figures, *new = &attempt->figures;
    begin_analysis(explainer, "Advice", NULL, "tried: with ");
    say_remedy(explainer, &attempt->remedy);
    remark_more(remarks, ": {VGPRSpills:d} VGPR spill(s)", new->vgpr_spills);
    if (old->sgpr_spills || new->sgpr_spills)
        remark_more(remarks, ", {SGPRSpills:d} SGPR spill(s)", new->sgpr_spills);
    if (old->scratch && !old->vgpr_spills)
        remark_more(remarks, ", {ScratchBytes:d} bytes of scratch", new->scratch);
    // The optimizer has long run on the copy, and a few registers more can cost a wave. So a wave
    // that inlining gains on the side is not promised.
    bool inlines = attempt->remedy.kind == REMEDY_INLINE;
    bool with_waves = !inlines || explainer->problem.symptom == SYMPTOM_WAVES ||
                      attempt->waves < explainer->problem.waves;
    if (with_waves)
        remark_more(remarks, ", {Waves:d} wave(s)", attempt->waves);
    if (inlines)
        remark_more(remarks, "; inlining in the source can come out a little differently");
    else
        remark_more(remarks, ", {Time:f} of the modelled time", attempt->time);
    if (attempt->remedy.kind == REMEDY_GROUP_SIZE)
        remark_more(remarks, "; its launches must keep to that size");
    if (with_waves && diagnosis->facts.dynamic_lds && attempt->waves > explainer->problem.waves)
        remark_more(remarks, "; dynamic LDS must leave room for the waves");
    remark_more(remarks, "|{Remedy:s}{VGPRs:d}", names[attempt->remedy.kind],
                new->used.regs[FILE_VGPR]);
}

void explain_advice(const Explainer *explainer) {
    foreach_item (attempt, explainer->helpful)
        explain_attempt(explainer, *attempt);
}
