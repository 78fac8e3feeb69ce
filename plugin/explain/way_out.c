// How many registers must go, and the change to the source that may shed them. Such a change cannot
// be compiled on trial, so it is marked as untried, and left out where a tried remedy does the job.
#include "explain/parts.h"

static bool is_solved(const Explainer *explainer) {
    foreach_item (each, explainer->helpful) {
        const Attempt *attempt = *each;
        const Figures *figures = &attempt->figures;
        if (attempt->remedy.kind != REMEDY_INLINE && attempt->time > CLEAR_GAIN)
            continue;
        Symptom symptom = explainer->problem.symptom;
        if (symptom == SYMPTOM_SPILLS          ? !figures->vgpr_spills
            : symptom == SYMPTOM_SCALAR_SPILLS ? !figures->sgpr_spills
            : symptom == SYMPTOM_SCRATCH       ? !figures->scratch
                                               : attempt->waves > explainer->problem.waves)
            return true;
    }
    return false;
}

// The kind of idle values that holds most, if they make up at least `enough` registers.
static Stay worst_stay(const Peak *peak, int enough) {
    Stay worst = STAY_PASSING;
    for (Stay stay = STAY_PASSING; stay < STAY_COUNT; stay++)
        worst = peak->staying[stay] > peak->staying[worst] ? stay : worst;
    return peak->staying[worst] >= MAX(enough, 1) ? worst : STAY_WORKING;
}

static void suggest_for_values(const Explainer *explainer, int missing) {
    static const char *const words[STAY_COUNT][2] = {
        [STAY_WORKING] = {"hold fewer of", " at a time, with a smaller tile or less unrolling"},
        [STAY_PASSING] = {"compute or load", " after the peak"},
        [STAY_INVARIANT] = {"compute or load", " inside the loop, not ahead of it"},
        [STAY_WAITING] = {"use", " in the block that makes them"}};
    Remarks *remarks = explainer->remarks;
    const Peak *peak = explainer->peak;
    if (!peak->groups.count)
        return;
    // Moving values that are too few to close the gap would change nothing.
    Stay stay = worst_stay(peak, MAX(missing, peak->live / 16));
    const ValueGroup *most = peak->groups.items;
    foreach_item (group, peak->groups)
        most = group->staying[stay] > most->staying[stay] ? group : most;
    remark_more(remarks, "; untried: ");
    remark_more(remarks, words[stay][0]);
    remark_more(remarks, most->staying[stay] < missing ? " values such as those" : " the values");
    say_origin(remarks, most);
    remark_more(remarks, words[stay][1]);
    if (stay == STAY_PASSING && explainer->problem.file != FILE_SGPR)
        remark_more(remarks, ", or keep them in LDS across it");
    // Often the source does just that already.
    if (stay != STAY_WORKING)
        remark_more(remarks, " (where LLVM has moved them, an empty asm volatile pins them)");
}

static void suggest_for_array(const Explainer *explainer) {
    const ScratchArray *array = explainer->diagnosis->arrays.items;
    begin_analysis(explainer, "WayOut", array->reason_loc, "way out, untried: ");
    if (array->reason != ARRAY_ESCAPES)
        remark_more(
            explainer->remarks,
            "index the array by constants only, split it into smaller ones, or keep it in LDS");
    else if (find_attempt(explainer->diagnosis, REMEDY_INLINE))
        remark_more(explainer->remarks, "pass the variable by value");
    else
        remark_more(explainer->remarks,
                    "pass the variable by value, or inline the function that gets it");
}

static void suggest_for_registers(const Explainer *explainer) {
    const Problem *problem = &explainer->problem;
    const Diagnosis *diagnosis = explainer->diagnosis;
    Remarks *remarks = explainer->remarks;
    int missing = MAX(1, (problem->spills ? problem->live : problem->used) - problem->allowed);
    begin_analysis(explainer, "WayOut", explainer->peak->loc,
                   problem->spills ? "way out: at least " : "way out: ");
    remark_more(remarks, "{Missing:d} {File:s}(s) too many", missing, file_name(problem->file));
    if (problem->spills)
        remark_more(remarks, " to stop spilling");
    else
        remark_more(remarks, " for {NextWaves:d} waves", problem->next_waves);
    if (problem->cause == CAUSE_ALLOCATION && !problem->spills)
        remark_more(remarks,
                    "; the live values would fit, but alignment{Clauses:s} and allocation take "
                    "{Overhead:d} more",
                    diagnosis->facts.xnack ? ", memory clauses" : "",
                    problem->used - problem->live);
    if (is_solved(explainer) || has_tried_more_waves(explainer) ||
        problem->symptom == SYMPTOM_SPARE_WAVES)
        return;
    if (problem->cause == CAUSE_UNKNOWN_CALL)
        remark_more(remarks, "; untried: call the function directly, or move the hungriest "
                             "function to another module");
    else if (problem->cause == CAUSE_CALL || problem->cause == CAUSE_SAVES)
        remark_more(remarks, find_attempt(diagnosis, REMEDY_INLINE)
                                 ? "; untried: move the call to where fewer values are live"
                                 : "; untried: have the function inlined, or call it where fewer "
                                   "values are live");
    else
        suggest_for_values(explainer, missing);
}

void explain_way_out(const Explainer *explainer) {
    const Problem *problem = &explainer->problem;
    // Waves are a matter for its callers.
    if (problem->symptom == SYMPTOM_SPARE_WAVES && !explainer->diagnosis->facts.kernel)
        return;
    if (problem->cause == CAUSE_ARRAY && !is_solved(explainer))
        suggest_for_array(explainer);
    else if (problem->symptom != SYMPTOM_SCRATCH && problem->symptom != SYMPTOM_NONE)
        suggest_for_registers(explainer);
}
