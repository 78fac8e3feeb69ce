// The way of one function through Spillway: lower, run the passes, write back, check.
#include "bridge/diagnostics.h"
#include "check/check.h"
#include "passes/pipeline.h"
#include "codegen/measure.h"
#include "codegen/session.h"
#include "codegen/write_back.h"

#include <stdio.h>

typedef struct {
    Session *session;
    Record *record;
    MachineFn *function;
    MachineIndexes *indexes;
    Arena *arena;
    Lowered lowered;
    const char *objection; // the first one
    // The trial that is running.
    const Trial *trial;
    Figures *figures;
} Job;

static void edit_copy(void *context, MachineFn *copy) {
    const Job *job = context;
    Arena arena = {0};
    keep_rewrite(write_back(&arena, copy, &job->lowered, job->trial->function));
    arena_free(&arena);
}

static void see_spills(void *context, MachineFn *copy) {
    const Job *job = context;
    count_spills(copy, &job->session->opcodes, job->figures);
}

static void see_result(void *context, MachineFn *copy) {
    const Job *job = context;
    measure_code(copy, &job->session->opcodes, &job->record->target, job->figures);
}

static bool compile_on_trial(void *context, const Trial *trial, Figures *figures) {
    Job *job = context;
    Session *session = job->session;
    // LLVM may crash on wrong code, so not even a copy gets any.
    if (trial->function && !job->objection)
        job->objection = check_function(job->arena, job->lowered.function, trial->function);
    if (job->objection)
        return false;
    job->trial = trial;
    job->figures = figures;
    *figures = (Figures){0};
    Steering steering = steer(job->record->ir, job->lowered.function, &job->record->target,
                              trial->own_clauses, trial->cap);
    TrialSteps steps = {job, trial->function ? edit_copy : NULL, see_spills, see_result,
                        !has_pass(session->options.passes, PASS_LONG_BRANCH)};
    if (!session->trials)
        session->trials = bridge_new_trial_runner(job->function);
    bool finished =
        session->trials && bridge_run_trial(session->trials, job->function, job->indexes, &steps);
    stop_steering(&steering);
    return finished;
}

static void print_text(void *context, const char *text) {
    (void)context;
    (void)fputs(text, stderr);
}

static Lowered lower(const Job *job, const Lowered *earlier) {
    const Session *session = job->session;
    bool prints = session->options.print_before || session->options.print_after;
    LowerRequest request = {.arena = job->arena,
                            .opcodes = &job->session->opcodes,
                            .facts = &job->record->facts,
                            .target = &job->record->target,
                            .earlier = earlier,
                            .with_sources = !earlier && (session->wants_remarks || prints)};
    return lower_function(job->function, &request);
}

// Callees are finished before their callers, unless they recurse or are only declared.
static void account_for_callees(Job *job) {
    Facts *facts = &job->lowered.function->facts;
    foreach_item (callee, job->lowered.callees) {
        const Record *known = find_record(job->session, *callee);
        facts->callee_vgprs = MAX(facts->callee_vgprs, known ? known->footprint : 0);
    }
    job->record->facts = *facts;
    target_init(&job->record->target, facts);
}

// The proof is about what LLVM now holds, so that it covers the write-back too.
static const char *check_written(const Job *job, const Function *changed) {
    Lowered written = lower(job, &job->lowered);
    if (!written.function)
        return written.refusal;
    foreach_block (block, written.function) {
        const Block *meant = &changed->blocks.items[block_id(written.function, block)];
        if (block->instrs.count != meant->instrs.count)
            return "the write-back has lost or added an instruction";
        for (uint32_t i = 0; i < block->instrs.count; i++)
            block->instrs.items[i]->origin = meant->instrs.items[i]->origin;
    }
    return check_function(job->arena, job->lowered.function, written.function);
}

static void adopt(Job *job, const Function *changed) {
    Rewrite *rewrite = write_back(job->arena, job->function, &job->lowered, changed);
    job->objection = check_written(job, changed);
    (job->objection ? undo_rewrite : keep_rewrite)(rewrite);
    foreach_block (block, changed)
        job->record->secured_pairs += !job->objection && block->jump_pair != NO_ID;
}

static Change run_job(Job *job, bool alone) {
    Session *session = job->session;
    Record *record = job->record;
    account_for_callees(job);
    Remarks remarks = {.arena = job->arena};
    Pipeline pipeline = {.options = &session->options,
                         .remarks = session->wants_remarks ? &remarks : NULL,
                         .explains = session->wants_explanations,
                         .with_profile = session->wants_profiles,
                         .print = print_text,
                         .compile = alone ? NULL : compile_on_trial,
                         .context = job};
    PipelineResult result = run_pipeline(&pipeline, job->lowered.function);
    if (!job->objection)
        job->objection = result.error;
    if (!job->objection && result.function)
        adopt(job, result.function);
    if (job->objection) {
        bridge_warn(session->context,
                    arena_format(job->arena,
                                 "spillway: put '%s' back as LLVM had it, because %s. "
                                 "This is a fault in Spillway; the code is LLVM's own.",
                                 job->lowered.function->name, job->objection));
        return CHANGE_NONE;
    }
    emit_remarks(record->ir, &remarks);
    if (!alone && !is_host(&record->target)) {
        record->own_long_branches = has_pass(session->options.passes, PASS_LONG_BRANCH);
        record->steering = steer(record->ir, job->lowered.function, &record->target,
                                 result.own_clauses, result.cap);
    }
    return !result.function ? CHANGE_NONE : result.only_adds ? CHANGE_ADDED : CHANGE_ANY;
}

static bool is_ignored(const Session *session, MachineFn *function) {
    return session->broken ||
           (!bridge_describe_function(function).amdgpu && !session->options.host);
}

void skip_function(Session *session, MachineFn *function, const char *reason) {
    if (is_ignored(session, function) || !session->wants_remarks)
        return;
    Arena arena = {0};
    Remarks remarks = {.arena = &arena};
    remark(&remarks, REMARK_MISSED, "spillway", "Skipped", NULL, "left to LLVM: {Reason:s}",
           reason);
    emit_remarks(bridge_describe_function(function).ir, &remarks);
    arena_free(&arena);
}

static const char *reason_to_skip(Job *job) {
    size_t length;
    const char *name = LLVMGetValueName2(job->record->ir, &length);
    if (!selects_function(&job->session->options, arena_string(job->arena, name, length)))
        return "-spillway-only or -spillway-skip says so";
    if (!job->record->known)
        return arena_format(job->arena, "there is no table for the processor '%s'",
                            job->record->facts.processor);
    job->lowered = lower(job, NULL);
    return job->lowered.refusal;
}

Change optimize_function(Session *session, MachineFn *function, MachineIndexes *indexes,
                         bool alone) {
    if (is_ignored(session, function))
        return CHANGE_NONE;
    Arena arena = {0};
    Job job = {.session = session,
               .record = record_for(session, function),
               .function = function,
               .indexes = indexes,
               .arena = &arena};
    const char *reason = reason_to_skip(&job);
    if (reason)
        skip_function(session, function, reason);
    Change change = job.lowered.function ? run_job(&job, alone) : CHANGE_NONE;
    arena_free(&arena);
    return change;
}

bool secures_long_branches(Session *session, MachineFn *function) {
    const Record *record = find_record(session, bridge_describe_function(function).ir);
    return record && record->own_long_branches;
}
