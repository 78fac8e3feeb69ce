// Chooses the remedies to try, and compiles them. Each takes as long as the kernel itself, so none
// is tried that the budget or the model rules out.
#include "advice/advice.h"

#include "advice/remedies.h"
#include "bridge/versions.h"
#include "codegen/aside.h"
#include "codegen/ir_walk.h"
#include "explain/problem.h"

enum { USUAL_GROUP_SIZE = 256, MORE_TRIALS = 4 };
// A wave is bought with spills only if it saves this much, and takes no more of the registers.
#define WORTH_SPILLS 0.9
#define MOST_SHED 0.34

typedef struct {
    Diagnosis *diagnosis;
    Problem problem;
    LIST(Remedy) remedies;
} Plan;

static void add(Plan *plan, Remedy remedy) {
    PUSH(&plan->diagnosis->arena, plan->remedies, remedy);
}

static int budget_under(Facts facts) {
    Target target;
    facts.allocatable[FILE_VGPR] = facts.callee_vgprs = 0;
    target_init(&target, &facts);
    return vgprs_for_waves(&target, target.min_waves);
}

// The budget that is likely to end the spills.
static int wanted_budget(const Plan *plan) {
    const Peak *peaks = plan->diagnosis->peaks;
    return vector_footprint(&plan->diagnosis->reach,
                            (Pressure){{0, peaks[FILE_VGPR].live, peaks[FILE_AGPR].live}});
}

static bool has_default_group(const Facts *facts) {
    return facts->min_group_size <= 1 && facts->max_group_size == DEFAULT_GROUP_SIZE;
}

// The largest group that leaves enough registers, and the usual size if none is declared.
static void plan_smaller_groups(Plan *plan) {
    Facts facts = plan->diagnosis->facts;
    if (plan->diagnosis->waves_by_rewrite)
        facts.min_waves = 0;
    bool by_default = has_default_group(&facts);
    int budget = budget_under(facts);
    Remedy chosen = {REMEDY_GROUP_SIZE, .value = 0};
    while (plan->problem.symptom == SYMPTOM_SPILLS && plan->diagnosis->reach.floor == FLOOR_GROUP &&
           facts.max_group_size / 2 >= facts.wave_size &&
           !(chosen.value && budget > wanted_budget(plan))) {
        facts.max_group_size = facts.max_group_size / 2 / facts.wave_size * facts.wave_size;
        Facts unbound = facts;
        unbound.min_waves = unbound.max_waves = 0;
        if (budget_under(unbound) <= budget)
            continue;
        budget = budget_under(unbound);
        chosen.value = (int)facts.max_group_size;
        chosen.drops_waves = !LLVM_INFERS_WAVES && budget_under(facts) < budget;
    }
    if (chosen.value)
        add(plan, chosen);
    bool by_groups = chosen.value || plan->problem.symptom == SYMPTOM_WAVES;
    if (by_default && by_groups && chosen.value != USUAL_GROUP_SIZE)
        add(plan, (Remedy){REMEDY_GROUP_SIZE, .value = USUAL_GROUP_SIZE});
}

// The next larger budget, and the first that is large enough.
static void plan_fewer_waves(Plan *plan) {
    Facts facts = plan->diagnosis->facts;
    int budget = budget_under(facts), first = 0, last = 0;
    while (facts.min_waves > 1 && !(last && budget > wanted_budget(plan))) {
        facts.min_waves--;
        if (budget_under(facts) <= budget)
            continue;
        budget = budget_under(facts);
        last = (int)facts.min_waves;
        first = first ? first : last;
    }
    if (first)
        add(plan, (Remedy){REMEDY_WAVES, .value = first});
    if (last != first)
        add(plan, (Remedy){REMEDY_WAVES, .value = last});
}

static void plan_more_waves(Plan *plan) {
    const Problem *problem = &plan->problem;
    if (!plan->diagnosis->fragile && problem->next_time <= WORTH_SPILLS &&
        problem->live - problem->allowed <= MOST_SHED * problem->live &&
        (int)plan->diagnosis->facts.callee_vgprs <= problem->allowed)
        add(plan, (Remedy){REMEDY_WAVES, .value = problem->next_tier});
}

static void plan_remedies(Plan *plan, const Options *options) {
    const Diagnosis *diagnosis = plan->diagnosis;
    Symptom symptom = plan->problem.symptom;
    if (diagnosis->callees.count)
        add(plan, (Remedy){.kind = REMEDY_INLINE});
    if (diagnosis->passes_off)
        add(plan, (Remedy){.kind = REMEDY_PASSES});
    if (symptom == SYMPTOM_SCRATCH)
        return;
    plan_smaller_groups(plan);
    if (symptom == SYMPTOM_SPILLS && diagnosis->reach.floor == FLOOR_WAVES &&
        !diagnosis->waves_by_rewrite)
        plan_fewer_waves(plan);
    if (symptom == SYMPTOM_SPILLS && diagnosis->reach.floor == FLOOR_NUM_VGPR)
        add(plan, (Remedy){.kind = REMEDY_NUM_VGPR});
    if (symptom == SYMPTOM_WAVES)
        plan_more_waves(plan);
    if (diagnosis->peaks[plan->problem.file].hand_scheduled)
        add(plan, (Remedy){.kind = REMEDY_UNSCHEDULE});
    if (diagnosis->out_of_trials && options->trials < INT32_MAX / MORE_TRIALS)
        add(plan, (Remedy){REMEDY_TRIALS, .value = (int)MAX(options->trials * MORE_TRIALS,
                                                            default_options().trials)});
}

// A copy lacks the rest of the module, whose registers such a call is charged.
static bool has_unknown_call(LLVMValueRef kernel) {
    for (LLVMValueRef function = LLVMGetFirstFunction(LLVMGetGlobalParent(kernel)); function;
         function = LLVMGetNextFunction(function)) {
        foreach_in_function (instr, function) {
            if (real_callee(instr) && !is_defined_function(real_callee(instr)))
                return true;
        }
    }
    return false;
}

static void attempt(const Session *session, const Record *record, LLVMValueRef original,
                    Remedy remedy) {
    Diagnosis *diagnosis = record->diagnosis;
    Options options = session->options;
    LLVMValueRef copy;
    LLVMModuleRef module = bridge_copy_kernel(original, &copy);
    if (!apply_remedy(session, diagnosis, &remedy, copy, &options) ||
        (diagnosis->hungriest.name && has_unknown_call(copy))) {
        LLVMDisposeModule(module);
        return;
    }
    Arena arena = {0};
    Outcome outcome;
    if (compile_with_rewrites(session, &arena, copy, &options, &outcome)) {
        const Workload *old = record->figures.workload;
        Attempt result = {remedy, outcome.figures,
                          waves_of_tier(&outcome.target, outcome.figures.tier), 0};
        int waves = waves_of_tier(&record->target, record->figures.tier);
        // A callee's loops count once, so inlining is ranked by its waves and the scratch it ends.
        if (remedy.kind == REMEDY_INLINE)
            result.time = time_ratio(old, result.waves, old, waves) *
                          (result.figures.scratch ? 1 : 1 - diagnosis->scratch_cost);
        else
            result.time = time_ratio(result.figures.workload, result.waves, old, waves);
        result.figures.workload = NULL;
        PUSH(&diagnosis->arena, diagnosis->attempts, result);
    }
    arena_free(&arena);
}

void try_remedies(const Session *session, const Record *record) {
    Diagnosis *diagnosis = record->diagnosis;
    const Options *options = &session->options;
    if (!record->facts.kernel || options->max_regs)
        return;
    Plan plan = {.diagnosis = diagnosis};
    if (diagnosis->has_peaks)
        plan.problem = find_problem(diagnosis);
    Remedy other_goal = {REMEDY_GOAL,
                         .value = options->goal == GOAL_SPEED ? GOAL_OCCUPANCY : GOAL_SPEED};
    Symptom symptom = plan.problem.symptom;
    if (symptom > SYMPTOM_SPARE_WAVES)
        plan_remedies(&plan, options);
    bool for_advice =
        (symptom == SYMPTOM_WAVES || symptom == SYMPTOM_SPILLS) && diagnosis->goal_matters;
    diagnosis->untried = !session->wants_advice && (plan.remedies.count || for_advice);
    if (!session->wants_advice)
        plan.remedies.count = 0;
    if ((session->wants_advice && for_advice) ||
        (session->wants_offers && diagnosis->goal_matters && options->goal == GOAL_SPEED))
        add(&plan, other_goal);
    LLVMValueRef original = map_get(&session->originals, (uintptr_t)record->ir);
    foreach_item (remedy, plan.remedies) {
        if (original)
            attempt(session, record, original, *remedy);
    }
}
