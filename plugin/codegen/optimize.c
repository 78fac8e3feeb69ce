// The way of one function through Spillway: lower, run the passes, write back, check.
#include "bridge/diagnostics.h"
#include "check/check.h"
#include "codegen/finish.h"
#include "codegen/write_back.h"
#include "search/pipeline.h"
#include "target/opcodes.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Session *session;
    Record *record;
    MachineFn *function;
    MachineIndexes *indexes;
    Arena *arena;
    Lowered lowered;
    TrialLog *log;         // or NULL
    const char *objection; // the first one
    // The trial that is running, with a record of its own.
    const Trial *trial;
    Record copy;
    bool keeps_code;
    LIST(FinishedCode *) finished;
} Job;

static Lowered lower(const Job *job, Arena *arena, MachineFn *function, const Lowered *earlier) {
    const Session *session = job->session;
    bool prints = session->options.print_before || session->options.print_after;
    LowerRequest request = {.arena = arena,
                            .session = job->session,
                            .facts = &job->record->facts,
                            .target = &job->record->target,
                            .earlier = earlier,
                            .with_sources = !earlier && (session->wants_remarks || prints)};
    return lower_function(function, &request);
}

// The proof is about what LLVM then holds, so that it covers the write-back too. Returns false if
// that is undone.
static bool write_checked(Job *job, MachineFn *target, const Function *changed) {
    Arena arena = {0};
    Rewrite *rewrite = write_back(&arena, &job->session->names, target, &job->lowered, changed);
    Lowered written = lower(job, &arena, target, &job->lowered);
    const char *objection =
        written.function ? match_written(written.function, changed) : written.refusal;
    if (!objection)
        objection = check_function(&arena, job->lowered.function, written.function);
    job->objection = objection ? arena_string(job->arena, objection, strlen(objection)) : NULL;
    (objection ? undo_rewrite : keep_rewrite)(rewrite);
    arena_free(&arena);
    return !job->objection;
}

// Only an edited function is sure to come out as on trial. This one is no longer LLVM's own anyway.
static bool counts_as_edited(const Job *job) {
    return job->log && job->log->baseline;
}

static bool edit_copy(void *context, MachineFn *copy) {
    Job *job = context;
    return !job->trial->function || write_checked(job, copy, job->trial->function);
}

static void advance_copy(void *context, LateStage stage, MachineFn *copy) {
    Job *job = context;
    advance_to_stage(job->session, &job->copy, stage, copy, job->arena);
}

static void see_preserved(void *context, const uint32_t *mask, unsigned words) {
    Job *job = context;
    job->copy.figures.preserved = DUPLICATE(job->arena, uint32_t, mask, words);
    job->copy.figures.preserved_words = words;
}

static void give_orders(const Job *job, Record *record, const Orders *orders) {
    record->steering = steer(record->ir, job->lowered.function, &record->target, orders);
    record->own_order = orders->own_order;
    record->own_long_branches = has_pass(job->session->options.passes, PASS_LONG_BRANCH);
}

static void remember_stock(const Job *job, Figures stock) {
    Arena *arena = &job->session->arena;
    stock.workload = job->session->aside ? copy_workload(arena, stock.workload) : NULL;
    stock.preserved = DUPLICATE(arena, uint32_t, stock.preserved, stock.preserved_words);
    job->record->stock = stock;
    job->record->has_stock = true;
}

static bool run_trial(Job *job, const Trial *trial, Figures *figures) {
    Session *session = job->session;
    if (job->objection)
        return false;
    job->trial = trial;
    job->copy = *job->record;
    job->copy.changed = trial->function;
    give_orders(job, &job->copy, &trial->orders);
    bool edits = trial->function || counts_as_edited(job);
    TrialSteps steps = {job,           edits ? edit_copy : NULL,     advance_copy,
                        see_preserved, !job->copy.own_long_branches, !trial->orders.own_clauses};
    if (!session->trials)
        session->trials = bridge_new_trial_runner(job->function);
    bool finished = bridge_run_trial(session->trials, job->function, job->indexes, &steps,
                                     job->keeps_code && edits ? &job->copy.figures.code : NULL) &&
                    job->copy.figures.workload;
    PUSH(job->arena, job->finished, job->copy.figures.code);
    stop_steering(&job->copy.steering);
    if (finished)
        *figures = job->copy.figures;
    return finished;
}

static bool compile_on_trial(void *context, const Trial *trial, Figures *figures) {
    Job *job = context;
    TrialLog *log = job->log;
    uint64_t key = log ? trial_key(job->lowered.function, trial) : 0;
    const Figures *known = log ? recall_trial(log, key) : NULL;
    if (known)
        *figures = *known;
    else if (!run_trial(job, trial, figures))
        return false;
    else if (log)
        log_trial(log, key, *figures);
    if (!trial->function)
        remember_stock(job, *figures);
    return true;
}

static void print_text(const char *text) {
    (void)fputs(text, stderr);
}

// Callees are finished before their callers, unless they recurse or are only declared.
static void account_for_callees(Job *job) {
    Record *record = job->record;
    Facts *facts = &job->lowered.function->facts;
    foreach_item (callee, job->lowered.callees) {
        const Record *known = find_record(job->session, *callee);
        if (!known || known == record)
            continue;
        record->calls = true;
        record->callee_used = pressure_max(record->callee_used, known->figures.used);
        record->callee_scratch = MAX(record->callee_scratch, known->figures.scratch);
    }
    facts->callee_vgprs = (uint32_t)vector_footprint(&record->target, record->callee_used);
    record->facts = *facts;
    target_init(&record->target, facts);
}

static void adopt(Job *job, const Function *changed) {
    bool written = write_checked(job, job->function, changed);
    foreach_block (block, changed)
        job->record->secured_pairs += written && block->jump_pair != NO_ID;
}

static FinishedCode *take_code(Job *job, FinishedCode *code) {
    foreach_item (own, job->finished)
        *own = *own == code ? NULL : *own;
    return code;
}

// LLVM's later passes leave out a function of this linkage.
static Change end_early(Job *job, const PipelineResult *result) {
    Record *record = job->record;
    record->figures = keep_figures(&job->session->arena, result->figures);
    record->changed = result->function || result->orders.own_clauses;
    record->code = take_code(job, result->code);
    LLVMSetLinkage(record->ir, LLVMAvailableExternallyLinkage);
    return CHANGE_NONE;
}

static int count_unfused_sums(const Function *function) {
    int sums = 0;
    foreach_block (block, function) {
        foreach_instr (instr, block)
            sums += unfused_sums(instr->name);
    }
    return sums;
}

static Change run_job(Job *job, bool alone) {
    Session *session = job->session;
    Record *record = job->record;
    account_for_callees(job);
    record->unfused_sums = session->aside ? count_unfused_sums(job->lowered.function) : 0;
    bool steers = !alone && session->opcodes.isa->gpu, finishes = steers && bridge_can_finish();
    Remarks remarks = {.arena = job->arena};
    bool explains = session->wants_explanations && !is_unused_twin(record->ir);
    Diagnosis *diagnosis =
        finishes && (explains || session->wants_offers) ? NEW(&session->arena, Diagnosis, 1) : NULL;
    Host host = {.options = &session->options,
                 .remarks = session->wants_remarks ? &remarks : NULL,
                 .explains = explains,
                 .diagnosis = diagnosis,
                 .with_profile = session->wants_profiles,
                 .print = print_text,
                 .evaluator = {finishes ? compile_on_trial : NULL, job},
                 .baseline = job->log ? job->log->baseline : NULL,
                 .wants_stock = session->wants_stock && record->facts.kernel,
                 .wants_figures = session->aside && record->facts.kernel};
    job->keeps_code = session->reuses_trials && record->facts.kernel &&
                      (!session->aside || job->log) && !bridge_has_debug_records(record->ir);
    PipelineResult result = run_pipeline(&host, job->lowered.function);
    if (!job->objection)
        job->objection = result.error;
    if (!job->objection && result.figures.workload)
        return end_early(job, &result);
    if (!job->objection && result.code) {
        emit_code_for(session, record->ir, take_code(job, result.code));
        return CHANGE_NONE;
    }
    if (!job->objection && result.function)
        adopt(job, result.function);
    if (job->objection) {
        if (diagnosis)
            arena_free(&diagnosis->arena);
        bridge_warn(session->context,
                    arena_format(job->arena,
                                 "spillway: put '%s' back as LLVM had it, because %s. "
                                 "This is a fault in Spillway; the code is LLVM's own.",
                                 job->lowered.function->name, job->objection));
        return CHANGE_NONE;
    }
    record->diagnosis = diagnosis;
    if (diagnosis) {
        diagnosis->pending.arena = &diagnosis->arena;
        remarks_copy(&diagnosis->pending, &remarks);
    } else {
        emit_remarks(session, record->ir, &remarks);
    }
    record->changed = result.function || result.orders.own_clauses;
    if (steers) {
        give_orders(job, record, &result.orders);
        PUSH(&session->arena, session->steered, record);
    }
    if (counts_as_edited(job))
        return CHANGE_ANY;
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
    emit_remarks(session, bridge_describe_function(function).ir, &remarks);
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
    job->lowered = lower(job, job->arena, job->function, NULL);
    return job->lowered.refusal;
}

Change optimize_function(Session *session, MachineFn *function, MachineIndexes *indexes,
                         bool alone) {
    Record *record = is_ignored(session, function) ? NULL : record_for(session, function);
    if (!record)
        return CHANGE_NONE;
    Arena arena = {0};
    Job job = {.session = session,
               .record = record,
               .function = function,
               .indexes = indexes,
               .arena = &arena,
               .log = map_get(&session->trial_logs, (uintptr_t)record->ir)};
    const char *reason = reason_to_skip(&job);
    if (reason)
        skip_function(session, function, reason);
    Change change = job.lowered.function ? run_job(&job, alone) : CHANGE_NONE;
    foreach_item (code, job.finished)
        bridge_free_code(*code);
    arena_free(&arena);
    return change;
}

bool secures_long_branches(Session *session, MachineFn *function) {
    const Record *record = find_record(session, bridge_describe_function(function).ir);
    return record && record->own_long_branches;
}
