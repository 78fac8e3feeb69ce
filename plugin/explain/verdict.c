// The first remark: what limits the function, what that costs, why, and what to do.
#include "explain/parts.h"

static void say_scratch_cost(const Explainer *explainer) {
    const Diagnosis *diagnosis = explainer->diagnosis;
    if (!diagnosis->hot_spot.phase)
        return;
    if (percent(diagnosis->scratch_cost) > 0)
        remark_more(explainer->remarks, "; scratch costs up to {Percent:d}% of the modelled time",
                    percent(diagnosis->scratch_cost));
    else if (diagnosis->traffic.count || diagnosis->arrays.count)
        remark_more(explainer->remarks, "; scratch costs under 1% of the modelled time");
    else if (explainer->problem.spills && diagnosis->figures.used.regs[FILE_AGPR])
        remark_more(explainer->remarks, ", but only to AGPRs");
    else
        return;
    if (diagnosis->callees.count)
        remark_more(explainer->remarks, ", its callees aside");
}

static void say_symptom(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Diagnosis *diagnosis = explainer->diagnosis;
    const Problem *problem = &explainer->problem;
    const Figures *figures = &diagnosis->figures;
    int most = diagnosis->reach.max_waves;
    switch (problem->symptom) {
    case SYMPTOM_SPILLS:
        remark_more(remarks, "it spills {VGPRSpills:d} VGPR(s)", figures->vgpr_spills);
        say_scratch_cost(explainer);
        break;
    case SYMPTOM_SCRATCH:
        remark_more(remarks, "it spills no VGPR, but needs {ScratchBytes:d} bytes of scratch",
                    figures->scratch);
        say_scratch_cost(explainer);
        break;
    case SYMPTOM_SCALAR_SPILLS:
        remark_more(remarks,
                    "it spills {SGPRSpills:d} SGPR(s) to lanes of VGPRs, at one vector "
                    "instruction for each store and reload",
                    figures->sgpr_spills);
        break;
    case SYMPTOM_NONE:
        remark_more(remarks, "registers do not limit it: nothing spills, and no wave is kept out");
        break;
    default:
        remark_more(remarks, "registers hold it to {Waves:d} of {MaxWaves:d} waves", problem->waves,
                    most);
        if (problem->symptom == SYMPTOM_SPARE_WAVES)
            remark_more(remarks, ", which costs little");
        remark_more(remarks, "; with all, the same code would take {Time:f} of the modelled time",
                    problem->best_time);
    }
}

static void say_pressure(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Problem *problem = &explainer->problem;
    const Peak *peak = explainer->peak;
    if (problem->joint)
        remark_more(remarks, "{Live:d} live VGPRs and AGPRs", problem->live);
    else
        remark_more(remarks, "{Live:d} live {File:s}(s)", problem->live, file_name(problem->file));
    say_place(remarks, " at ", "", peak->loc);
    if (problem->cause != CAUSE_ALLOCATION && peak->groups.count && peak->groups.items->loc) {
        remark_more(remarks, ", {Registers:d} of them", peak->groups.items->words);
        say_place(remarks, " for ", "Values", peak->groups.items->loc);
    }
    const char *joint = problem->cause == CAUSE_ALLOCATION
                            ? ", which LLVM's allocator does not fit into "
                            : ", against ";
    remark_more(remarks, joint);
    if (!problem->spills) {
        remark_more(remarks, "the {Allowed:d} that {NextWaves:d} waves leave", problem->allowed,
                    problem->next_waves);
        return;
    }
    remark_more(remarks, "a budget of {Allowed:d}", problem->allowed);
    if (problem->file != FILE_SGPR) {
        remark_more(remarks, ": ");
        say_floor(explainer);
    }
}

static void say_calls(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Diagnosis *diagnosis = explainer->diagnosis;
    const Problem *problem = &explainer->problem;
    const Callee *callee = diagnosis->callees.items;
    say_callee(remarks, callee);
    if (diagnosis->callees.count > 1)
        remark_more(remarks, ", with {Others:d} other callee(s)",
                    (int)diagnosis->callees.count - 1);
    int kept = kept_by_calls(&diagnosis->facts, problem->allowed);
    if (problem->symptom == SYMPTOM_SCRATCH ||
        (!problem->spills && callee->vgprs > problem->allowed)) {
        remark_more(remarks, ", which ");
        say_callee_needs(remarks, callee);
    } else if (problem->file == FILE_SGPR) {
        remark_more(remarks, ", which overwrites {Overwritten:d} SGPR(s)",
                    (int)diagnosis->facts.call_clobbers);
    } else if (diagnosis->across_calls > kept) {
        remark_more(remarks,
                    ": {Across:d} VGPR(s) must outlive a call, which keeps only {Kept:d} of the "
                    "first {Allowed:d}",
                    diagnosis->across_calls, kept, problem->allowed);
    }
}

static void say_cause(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    remark_more(remarks, ". Cause: ");
    switch (explainer->problem.cause) {
    case CAUSE_CALL:
        say_calls(explainer);
        break;
    case CAUSE_UNKNOWN_CALL:
        say_unknown_call(explainer);
        break;
    case CAUSE_ARRAY:
        say_array(remarks, explainer->diagnosis->arrays.items);
        break;
    case CAUSE_SAVES:
        remark_more(remarks,
                    "it is called, so it must save the callee-saved registers that it uses");
        break;
    case CAUSE_SCHEDULE:
        remark_more(remarks, "the order that sched_barrier or its like fixes");
        say_place(remarks, " at ", "Schedule", explainer->peak->schedule_loc);
        remark_more(remarks, " has ");
        say_pressure(explainer);
        break;
    default:
        say_pressure(explainer);
    }
}

static void say_what_to_do(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Diagnosis *diagnosis = explainer->diagnosis;
    if (explainer->helpful.count) {
        remark_more(remarks, ". Best remedy tried: ");
        say_remedy(explainer, &explainer->helpful.items[0]->remedy);
    } else if (diagnosis->untried) {
        remark_more(remarks, ". -spillway-advice would try remedies");
    } else if (has_tried_more_waves(explainer)) {
        remark_more(remarks, ". More waves were tried, with no clear gain");
    } else if (diagnosis->attempts.count) {
        remark_more(remarks, ". Tried {Tried:d} other setting(s), with no gain",
                    (int)diagnosis->attempts.count);
    }
}

static const SourceLoc *place_of_cause(const Explainer *explainer) {
    const Diagnosis *diagnosis = explainer->diagnosis;
    switch (explainer->problem.cause) {
    case CAUSE_NONE:
    case CAUSE_SAVES:
        return NULL;
    case CAUSE_CALL:
        return diagnosis->callees.items->loc;
    case CAUSE_UNKNOWN_CALL:
        return diagnosis->unknown_call.loc;
    case CAUSE_ARRAY:
        return diagnosis->arrays.items->reason_loc;
    default:
        return explainer->peak->loc;
    }
}

void explain_verdict(const Explainer *explainer) {
    static const char *const symptoms[] = {
        [SYMPTOM_NONE] = "none",       [SYMPTOM_SPARE_WAVES] = "spare-waves",
        [SYMPTOM_WAVES] = "waves",     [SYMPTOM_SCALAR_SPILLS] = "sgpr-spills",
        [SYMPTOM_SCRATCH] = "scratch", [SYMPTOM_SPILLS] = "vgpr-spills"};
    static const char *const causes[] = {[CAUSE_NONE] = "none",
                                         [CAUSE_PRESSURE] = "pressure",
                                         [CAUSE_ALLOCATION] = "allocation",
                                         [CAUSE_CALL] = "call",
                                         [CAUSE_UNKNOWN_CALL] = "unknown-call",
                                         [CAUSE_SAVES] = "saves",
                                         [CAUSE_ARRAY] = "array",
                                         [CAUSE_SCHEDULE] = "schedule"};
    const Problem *problem = &explainer->problem;
    bool matters = problem->symptom > SYMPTOM_SPARE_WAVES;
    if (!matters && !explainer->diagnosis->facts.kernel)
        return;
    begin_analysis(explainer, "Verdict", matters ? place_of_cause(explainer) : NULL, "verdict: ");
    say_symptom(explainer);
    if (matters) {
        say_cause(explainer);
        say_what_to_do(explainer);
    }
    remark_more(explainer->remarks, "|{Symptom:s}{Cause:s}", symptoms[problem->symptom],
                causes[problem->cause]);
}
