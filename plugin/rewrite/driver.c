// Finds the rewrites that apply to a kernel, tries them on a copy, and applies those that pay.
#include "rewrite/rewrite.h"

#include "bridge/barriers.h"
#include "codegen/ir_walk.h"
#include "rewrite/effects.h"
#include "rewrite/survey.h"
#include "rewrite/tuning.h"
#include "rewrite/verdict.h"

#include <stdio.h>
#include <string.h>

static const char INEXACT[] = "LLVM would fuse other products, and round otherwise";

typedef struct {
    RewriteSet set;
    Allowance allowance;
    int waves; // that early loads must leave; 0 if LLVM is held to them already
} Plan;

typedef struct {
    Session *session;
    Arena *arena;
    LLVMValueRef function;
    Remarks *remarks; // or NULL
    Outcome unchanged;
    Survey survey;
    TrialLog *trials; // of the copy that the kernel will be like; or NULL
    bool wants_code;
    FinishedCode *code; // of that copy; or NULL
} Job;

// What the functions of a module that are no kernels do.
typedef struct {
    bool write_mode, use_lds;
} Callees;

typedef struct {
    RewriteSet set, inexact;
    int largest_batch; // in words
} Applied;

// Otherwise LLVM and the search would gladly pay for early loads with waves.
static void demand_waves(Kernel *kernel, int waves) {
    static const char key[] = "amdgpu-waves-per-eu";
    const char *most = strchr(string_attribute(kernel, key), ',');
    const char *value = arena_format(kernel->arena, "%d%s", waves, most ? most : "");
    LLVMAddAttributeAtIndex(
        kernel->function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(kernel->context, key, sizeof key - 1, value, strlen(value)));
}

static Survey survey(const Job *job, Allowance allowance, Remarks *remarks) {
    Arena arena = {0};
    Kernel kernel;
    bool opened = kernel_open(&kernel, &arena, job->session->machine, job->function);
    kernel.allowance = allowance;
    kernel.remarks = remarks;
    Survey found = opened ? survey_kernel(&kernel) : (Survey){0};
    kernel_close(&kernel);
    arena_free(&arena);
    return found;
}

static Applied run(const Job *job, LLVMValueRef function, Plan plan, Remarks *remarks) {
    Arena arena = {0};
    Kernel kernel;
    RewriteSet set = 0;
    if (kernel_open(&kernel, &arena, job->session->machine, function)) {
        kernel.allowance = plan.allowance;
        kernel.remarks = remarks;
        set = run_rewrites(&kernel, plan.set, NULL);
    }
    if (set)
        bridge_hold_loads_at_barriers(function);
    if (plan.waves && set & aimed_at(AIM_LATENCY))
        demand_waves(&kernel, plan.waves);
    kernel_close(&kernel);
    arena_free(&arena);
    return (Applied){set, kernel.inexact, kernel.largest_batch};
}

static const char *names_of(const Job *job, RewriteSet set) {
    const char *names = "";
    for (unsigned i = 0; i < REWRITE_COUNT; i++) {
        if (set >> i & 1)
            names = arena_format(job->arena, "%s%s%s", names, *names ? ", " : "", rewrites[i].name);
    }
    return names;
}

static void trace(const Job *job, RewriteSet set, const Figures *figures, RewriteVerdict verdict) {
    if (!job->session->options.trace)
        return;
    size_t length;
    const int *used = figures->used.regs;
    (void)fprintf(stderr,
                  "spillway: %s: copy with %s [waves %d, s%d v%d a%d, spills s%d v%d] time %.3f, "
                  "worst %.3f, %.3f of the unchanged: %s\n",
                  LLVMGetValueName2(job->function, &length), names_of(job, set),
                  waves_of_tier(&job->unchanged.target, figures->tier), used[FILE_SGPR],
                  used[FILE_VGPR], used[FILE_AGPR], figures->sgpr_spills, figures->vgpr_spills,
                  verdict.time.mean, verdict.time.worst, verdict.gain,
                  verdict.refusal ? verdict.refusal : "it is chosen");
}

static void report_no_gain(const Job *job, RewriteSet set, const char *reason) {
    remark(job->remarks, REMARK_MISSED, REWRITE_PASS, "NoGain", NULL,
           "tried {Rewrites:s} on a copy, and dropped that version: {Reason:s}", names_of(job, set),
           reason);
}

// Keeps what addresses the faults of Spillway's code for the unchanged kernel.
static Plan narrow(const Job *job, Plan plan) {
    const Outcome *unchanged = &job->unchanged;
    const Figures *figures = &unchanged->figures;
    int waves = waves_of_tier(&unchanged->target, figures->tier);
    if (!figures->vgpr_spills)
        plan.set &= ~aimed_at(AIM_SPILLS);
    if (!figures->vgpr_spills && waves >= unchanged->target.max_waves)
        plan.set &= ~aimed_at(AIM_REGISTERS);
    if (job->survey.waits_in_loops && !figures->scratch &&
        time_without_waits(unchanged) > LEAST_GAIN)
        plan.set &= ~aimed_at(AIM_LATENCY);
    const Figures *stock = &unchanged->stock;
    int had = MIN(stock->tier, llvm_occupancy(&unchanged->target, stock->used));
    plan.waves = had > unchanged->target.min_waves ? had : 0;
    return plan;
}

// Takes out of the plan what would change results. NULL if nothing is left that applies.
static LLVMValueRef rewrite_copy(const Job *job, Plan *plan, Applied *applied) {
    for (;;) {
        LLVMValueRef copy;
        LLVMModuleRef module = bridge_copy_kernel(job->function, &copy);
        *applied = run(job, copy, *plan, NULL);
        if (applied->set && !applied->inexact)
            return copy;
        LLVMDisposeModule(module);
        if (!applied->inexact)
            return NULL;
        report_no_gain(job, applied->inexact, INEXACT);
        plan->set &= ~applied->inexact;
    }
}

static TrialLog *new_log(const Job *job, const Figures *baseline) {
    Arena *arena = &job->session->arena;
    TrialLog log = {arena, .wants_code = job->wants_code,
                    .baseline = baseline ? DUPLICATE(arena, Figures, baseline, 1) : NULL};
    return DUPLICATE(arena, TrialLog, &log, 1);
}

static RewriteVerdict attempt(Job *job, LLVMValueRef copy, RewriteSet set) {
    const Options *options = &job->session->options;
    Outcome outcome;
    TrialLog *log = new_log(job, &job->unchanged.stock);
    if (!compile_aside(job->session, log, copy, options, false, &outcome))
        return (RewriteVerdict){
            "it could not be compiled on trial", {.mean = 1, .worst = 1}, 1, true};
    RewriteVerdict verdict = judge_rewrite(job->arena, options->goal, &job->unchanged,
                                           &outcome.figures, set & aimed_at(AIM_LATENCY));
    // The selected code shows cases that the model of fusion misses. Inlining brings more sums.
    if (outcome.unfused_sums != job->unchanged.unfused_sums && !(set & made_by(inline_calls)))
        verdict.refusal = INEXACT;
    trace(job, set, &outcome.figures, verdict);
    bridge_free_code(verdict.refusal ? outcome.code : job->code);
    if (!verdict.refusal) {
        job->trials = log;
        job->code = outcome.code;
    }
    return verdict;
}

// Early loads cost registers. So a second attempt has smaller batches if they gained time, and
// otherwise goes without the first rewrite that made them. Tiles that gained time get smaller.
static Plan fall_back(Plan plan, Applied applied, RewriteVerdict verdict) {
    RewriteSet early = applied.set & aimed_at(AIM_LATENCY), work = applied.set & aimed_at(AIM_WORK);
    if (!early && applied.set & made_by(tile_accumulators) && verdict.gain <= CLEAR_GAIN) {
        plan.allowance.tiles = MAX_TILES;
        return plan;
    }
    if (!early) {
        plan.set = work == applied.set ? 0 : work;
        return plan;
    }
    bool prefetched = first_of(early) == first_of(aimed_at(AIM_LATENCY));
    int *words = prefetched ? &plan.allowance.prefetch_words : &plan.allowance.batch_words;
    bool gain_is_theirs = !work || verdict.lacks_registers;
    if (verdict.gain <= CLEAR_GAIN && gain_is_theirs && applied.largest_batch > 1)
        *words = applied.largest_batch / 2;
    else
        plan.set &= ~first_of(early);
    return plan;
}

// The plan's set is empty if none pays.
static Plan choose(Job *job, Plan plan) {
    Session *session = job->session;
    LLVMValueRef copy;
    bridge_copy_kernel(job->function, &copy);
    job->trials = new_log(job, NULL);
    if (!compile_aside(session, job->trials, copy, &session->options, true, &job->unchanged)) {
        report_no_gain(job, plan.set, "LLVM's own code could not be compiled on trial");
        return (Plan){0};
    }
    job->code = job->unchanged.code;
    plan = narrow(job, plan);
    for (int i = 0; i < MAX_ATTEMPTS && plan.set & job->survey.promising; i++) {
        Applied applied;
        if (!(copy = rewrite_copy(job, &plan, &applied)))
            break;
        if (!(applied.set & job->survey.promising)) {
            LLVMDisposeModule(LLVMGetGlobalParent(copy));
            break;
        }
        RewriteVerdict verdict = attempt(job, copy, applied.set);
        if (!verdict.refusal)
            return plan;
        report_no_gain(job, applied.set, verdict.refusal);
        plan = fall_back(plan, applied, verdict);
    }
    return (Plan){0};
}

static void drop_variable_records(LLVMValueRef function) {
    foreach_in_function (instr, function)
        bridge_drop_value_records(instr);
}

static bool makes_calls(LLVMValueRef function) {
    foreach_in_function (instr, function) {
        if (real_callee(instr))
            return true;
    }
    return false;
}

static bool rewrite_kernel(Session *session, LLVMValueRef function, Callees callees) {
    Arena arena = {0};
    Remarks remarks = {.arena = &arena}, surveyed = {.arena = &arena};
    Job job = {.session = session,
               .arena = &arena,
               .function = function,
               .remarks = session->wants_remarks ? &remarks : NULL,
               .wants_code =
                   session->reuses_trials && !callees.use_lds && !session->options.force_rewrites};
    Plan plan = {ALL_REWRITES, {MAX_BATCH_WORDS, MAX_BATCH_WORDS, USUAL_TILES}, 0};
    if (writes_mode(function) || (callees.write_mode && makes_calls(function))) {
        remark(job.remarks, REMARK_MISSED, REWRITE_PASS, "Refused", NULL,
               "rewrote nothing: {Reason:s}",
               "it may write the mode register, and LLVM could then round otherwise");
        plan.set = 0;
    } else if (session->options.force_rewrites) {
        LLVMValueRef copy = rewrite_copy(&job, &plan, &(Applied){0});
        // Even so, a wide vector may be more than LLVM can allocate.
        if (copy && !compile_aside(session, new_log(&job, NULL), copy, &session->options, false,
                                   &(Outcome){0}))
            plan.set = 0;
    } else {
        job.survey = survey(&job, plan.allowance, job.remarks ? &surveyed : NULL);
        plan.set = job.survey.promising | job.survey.saving;
        if (session->options.quick)
            plan.set &= aimed_at(AIM_WORK);
        else if (plan.set)
            plan = choose(&job, plan);
    }
    if (job.trials)
        remember(&session->arena, &session->trial_logs, function, job.trials);
    bool changed = plan.set && run(&job, function, plan, job.remarks).set;
    if (changed)
        remember(&session->arena, &session->rewritten, function, function);
    // They sway LLVM's scheduler, and the copy that was judged had none.
    if (changed && !session->options.force_rewrites)
        drop_variable_records(function);
    if (job.code && !makes_calls(function) && !bridge_has_debug_records(function) &&
        bridge_fits_module(job.code, function))
        emit_code_for(session, function, job.code);
    else
        bridge_free_code(job.code);
    // A rewrite that has run has said for itself what it refused.
    foreach_item (found, surveyed.list) {
        if (found->kind == REMARK_MISSED && !(plan.set & aimed_at(AIM_LATENCY)))
            PUSH(&arena, remarks.list, *found);
    }
    emit_remarks(session, function, &remarks);
    arena_free(&arena);
    return changed;
}

static bool is_selected(const Session *session, LLVMValueRef function) {
    size_t length;
    unsigned optnone = LLVMGetEnumAttributeKindForName("optnone", sizeof "optnone" - 1);
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv &&
           !LLVMIsDeclaration(function) &&
           !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone) &&
           selects_function(&session->options, LLVMGetValueName2(function, &length));
}

bool rewrite_module(Session *session, LLVMModuleRef module) {
    bool changed = false;
    if (!session->options.trials && !session->options.force_rewrites)
        return false;
    Callees callees = {.use_lds = bridge_callees_use_lds(module)};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        callees.write_mode |=
            LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv && writes_mode(function);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        changed |= is_selected(session, function) && rewrite_kernel(session, function, callees);
    return changed;
}
