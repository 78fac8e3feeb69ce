#include "search/pipeline.h"

#include "analysis/lanes.h"
#include "cost/weights.h"
#include "explain/explain.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/fault.h"
#include "passes/long_branch.h"
#include "search/remarks.h"
#include "search/search.h"

static Function *with_undef_marks(const PassContext *context, const Function *function) {
    Function *marked = function_copy(function->arena, function);
    refresh_undef_marks(context->scratch, marked);
    return marked;
}

static void print_stage(const Search *search, const Function *function, Pass pass, bool after) {
    const PassContext *context = search->context;
    if (!has_pass(after ? context->options->print_after : context->options->print_before, pass))
        return;
    if (function != search->generator.input)
        function = with_undef_marks(context, function);
    ArenaMark mark = arena_mark(context->scratch);
    search->host->print(arena_format(context->scratch, "; %s %s\n%s", after ? "after" : "before",
                                     pass_table[pass].name,
                                     print_function(context->scratch, function)));
    arena_release(context->scratch, mark);
}

static void print_stages(const Search *search) {
    const Function *function = search->generator.input;
    for (Pass pass = PASS_COMBINE; search->host->print && pass < PASS_COUNT; pass++) {
        print_stage(search, function, pass, false);
        function = search->best->stages[pass] ? search->best->stages[pass] : function;
        print_stage(search, function, pass, true);
    }
}

// Only a failure needs to know which pass was the first to break the rule.
static const char *blame(const Search *search, const char *error) {
    Arena *arena = search->generator.input->arena;
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        const Function *stage = search->best->stages[pass];
        if (stage && validate_function(arena, with_undef_marks(search->context, stage)))
            return arena_format(arena, "%s left invalid IR: %s", pass_table[pass].name, error);
    }
    return error;
}

// Returns the final function.
static const Function *run_long_branch(const Search *search) {
    const PassContext *context = search->context;
    Candidate *best = search->best;
    if (!has_pass(context->options->passes, PASS_LONG_BRANCH))
        return best->function;
    JumpEvidence jumps = JUMPS_UNKNOWN;
    if (search->evidence == BY_TRIAL && long_jumps_in_doubt(context, best->function) &&
        measure_candidate(search, best))
        jumps = best->figures.long_jumps ? JUMPS_SOME : JUMPS_NONE;
    Function *secured = function_share(best->function->arena, best->function);
    if (!secure_jump_pairs(context, secured, jumps))
        return best->function;
    return best->stages[PASS_LONG_BRANCH] = secured;
}

static void diagnose(Search *search, const Function *output, bool moved) {
    const Host *host = search->host;
    const PassContext *context = search->context;
    Candidate *best = search->best;
    Diagnosis own = {0}, *diagnosis = host->diagnosis ? host->diagnosis : &own;
    diagnosis->changed = moved;
    diagnosis->passes_off = host->options->passes != ALL_PASSES;
    diagnosis->out_of_trials = search->searched && search->trials >= host->options->trials;
    diagnosis->goal_matters = search->goal_matters;
    if (!host->explains || is_host(context->target))
        return;
    bool lifted = !fits(best->budget, context->target->allocatable);
    // Behind the spill pass, pressure no longer shows what had to go.
    find_peaks(diagnosis, lifted ? &search->generator.context : context,
               best->stages[PASS_SPILL] ? best->reduced.function : output);
    if (host->diagnosis)
        return;
    measure_candidate(search, best);
    own.figures = best->figures;
    Remarks remarks = {.arena = &own.arena};
    explain(&remarks, &own);
    remarks_copy(context->remarks, &remarks);
    arena_free(&own.arena);
}

static PipelineResult finish_pipeline(Search *search) {
    const Host *host = search->host;
    const PassContext *context = search->context;
    const Function *input = search->generator.input;
    Candidate *best = search->best;
    // Even unchanged code is allocated differently once written back, and a trial has seen that.
    bool rewritten = best != &search->stock && is_measured(best);
    if (context->remarks)
        remark_on_search(search);
    const Function *output = run_long_branch(search);
    print_stages(search);
    PipelineResult result = {.changed = changed_by(best), .orders = best->orders};
    if (host->wants_figures && measure_candidate(search, best))
        result.figures = best->figures;
    bool moved = result.changed &
                 (1U << PASS_COMBINE | 1U << PASS_SINK | 1U << PASS_SPILL | 1U << PASS_SCHEDULE);
    if (host->explains || host->diagnosis)
        diagnose(search, output, moved);
    if (host->with_profile) {
        record_profile(context, input, "before");
        record_profile(context, output, "after");
    }

    Fault fault = context->options->plant_fault;
    result.only_adds = !rewritten && !fault && !moved && !best->stages[PASS_ASSIGN];
    if (is_measured(best) && !best->stages[PASS_LONG_BRANCH] && !fault &&
        (best == &search->stock || !result.only_adds))
        result.code = best->figures.code;
    if (!result.changed && result.only_adds)
        return result;
    result.function =
        result.only_adds ? function_copy(input->arena, output) : with_undef_marks(context, output);
    if (fault)
        plant_fault(result.function, fault);
    const char *error = validate_function(input->arena, result.function);
    return error ? (PipelineResult){.error = blame(search, error)} : result;
}

PipelineResult run_pipeline(const Host *host, const Function *input) {
    Target target;
    if (!target_init(&target, &input->facts)) {
        remark(host->remarks, REMARK_MISSED, "spillway", "Skipped", NULL,
               "left to LLVM: there is no table for the processor '{Processor:s}'",
               input->facts.processor ? input->facts.processor : "");
        return (PipelineResult){0};
    }
    Options options = *host->options;
    for (Pass pass = 0; is_host(&target) && pass < PASS_COUNT; pass++)
        options.passes &= pass_table[pass].gpu_only ? ~(1U << pass) : ALL_PASSES;
    Arena scratch = {0};
    Function *function = function_copy(input->arena, input);
    function_reset_origins(function);
    find_effective_lanes(&scratch, function);
    Rates rates = planning_rates(&target);
    PassContext context = {&options, &target,  analyse_cfg(input->arena, function),
                           &rates,   &scratch, host->remarks};
    apply_trip_counts(&scratch, function, context.cfg);
    find_releases(&context, function);
    Search search;
    run_search(&search, host, &context, function);
    PipelineResult result = finish_pipeline(&search);
    end_search(&search);
    arena_free(&scratch);
    return result;
}
