#include "passes/pipeline.h"

#include "analysis/lanes.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/explain.h"
#include "passes/fault.h"
#include "passes/long_branch.h"
#include "passes/search.h"

// The function ahead of each pass, and behind the last.
typedef struct {
    const Function *stages[PASS_COUNT + 1];
    PassSet changed;
} History;

static History history_of(const Function *input, const Version *version) {
    if (!version)
        return (History){{input, input, input, input}, 0};
    return (History){{input, version->lean.sunk, version->scheduled, version->function},
                     version->changed};
}

static Function *with_undef_marks(const PassContext *context, const Function *function) {
    Function *marked = function_copy(function->arena, function);
    refresh_undef_marks(context->scratch, marked);
    return marked;
}

static void print_stage(const Pipeline *pipeline, const PassContext *context,
                        const History *history, Pass pass, bool after) {
    const Options *options = pipeline->options;
    if (!pipeline->print || !has_pass(after ? options->print_after : options->print_before, pass))
        return;
    const Function *function = history->stages[pass + after];
    if (history->changed & ((1U << (pass + after)) - 1))
        function = with_undef_marks(context, function);
    ArenaMark mark = arena_mark(context->scratch);
    pipeline->print(pipeline->context,
                    arena_format(context->scratch, "; %s %s\n%s", after ? "after" : "before",
                                 pass_name(pass), print_function(context->scratch, function)));
    arena_release(context->scratch, mark);
}

// Only a failure needs to know which pass was the first to break the rule.
static const char *blame(const PassContext *context, const History *history, const char *error) {
    Arena *arena = history->stages[0]->arena;
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (validate_function(arena, with_undef_marks(context, history->stages[pass + 1])))
            return arena_format(arena, "%s left invalid IR: %s", pass_name(pass), error);
    }
    return error;
}

static void run_long_branch(const Pipeline *pipeline, const PassContext *context, Evidence evidence,
                            Choice *choice, History *history) {
    const Function *before = history->stages[PASS_LONG_BRANCH];
    Function *after = function_share(before->arena, before);
    history->stages[PASS_COUNT] = after;
    if (!has_pass(context->options->passes, PASS_LONG_BRANCH))
        return;
    JumpEvidence jumps = JUMPS_UNKNOWN;
    if (evidence == BY_TRIAL && long_jumps_in_doubt(context, before)) {
        measure_choice(pipeline, context, evidence, choice);
        if (choice->measured)
            jumps = choice->figures.long_jumps ? JUMPS_SOME : JUMPS_NONE;
    }
    if (secure_jump_pairs(context, after, jumps))
        history->changed |= 1U << PASS_LONG_BRANCH;
}

static PipelineResult run_passes(const Pipeline *pipeline, const PassContext *context,
                                 const Function *input) {
    Evidence evidence = evidence_for(pipeline, context, input);
    Choice choice = choose_version(pipeline, context, input, evidence);
    History history = history_of(input, choice.version);
    if (choice.version && context->remarks) {
        remark_on_moves(context->remarks, choice.version->lean.sink.moves);
        if (has_pass(history.changed, PASS_SCHEDULE))
            remark_on_schedule(context, input, choice.version->scheduled);
        remarks_append(context->remarks, &choice.version->remarks);
    }
    run_long_branch(pipeline, context, evidence, &choice, &history);
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        print_stage(pipeline, context, &history, pass, false);
        print_stage(pipeline, context, &history, pass, true);
    }
    const Function *output = history.stages[PASS_COUNT];
    if (pipeline->explains) {
        measure_choice(pipeline, context, evidence, &choice);
        explain_pressure(context, output, &choice.figures,
                         history.changed & (1U << PASS_SINK | 1U << PASS_SCHEDULE));
    }
    if (pipeline->with_profile) {
        record_profile(context, input, "before");
        record_profile(context, output, "after");
    }

    PipelineResult result = {.changed = history.changed,
                             .own_clauses = choice.trial.own_clauses,
                             .cap = choice.trial.cap};
    // Even unchanged code is allocated differently once written back, and a trial has seen that.
    Fault fault = context->options->plant_fault;
    result.only_adds =
        !choice.decided && !fault && !(history.changed & (1U << PASS_SINK | 1U << PASS_SCHEDULE));
    if (!history.changed && result.only_adds)
        return result;
    result.function =
        result.only_adds ? function_copy(input->arena, output) : with_undef_marks(context, output);
    if (fault)
        plant_fault(result.function, fault);
    const char *error = validate_function(input->arena, result.function);
    return error ? (PipelineResult){.error = blame(context, &history, error)} : result;
}

PipelineResult run_pipeline(const Pipeline *pipeline, const Function *input) {
    Target target;
    if (!target_init(&target, &input->facts)) {
        remark(pipeline->remarks, REMARK_MISSED, "spillway", "Skipped", NULL,
               "left to LLVM: there is no table for the processor '{Processor:s}'",
               input->facts.processor ? input->facts.processor : "");
        return (PipelineResult){0};
    }
    Options options = *pipeline->options;
    if (is_host(&target))
        options.passes &= 1U << PASS_SINK | 1U << PASS_SCHEDULE;
    Arena scratch = {0};
    Function *function = function_copy(input->arena, input);
    function_reset_origins(function);
    find_effective_lanes(&scratch, function);
    PassContext context = {&options, &target, analyse_cfg(input->arena, function), &scratch,
                           pipeline->remarks};
    PipelineResult result = run_passes(pipeline, &context, function);
    arena_free(&scratch);
    return result;
}
