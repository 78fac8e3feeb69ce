// The hooks that bring in the rewrites and the advice, which both build on codegen.
#include "advice/advice.h"
#include "advice/summary.h"
#include "codegen/finish.h"
#include "rewrite/rewrite.h"

bool prepare_module(Session *session, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    if (session->broken)
        return false;
    session->machine = bridge_can_finish() ? machine : NULL;
    keep_originals(session, module);
    bool changed = session->machine && has_pass(session->options.passes, PASS_REWRITE) &&
                   rewrite_module(session, module);
    session->trips = bridge_count_trips(module);
    return changed;
}

bool reach_stage(Session *session, LateStage stage, MachineFn *function) {
    // At -O0 the passes have not seen the function.
    bool seen = find_record(session, bridge_describe_function(function).ir);
    Record *record = seen || session->wants_summaries ? record_for(session, function) : NULL;
    if (!record)
        return false;
    Arena *arena = session->aside      ? &session->arena
                   : record->diagnosis ? &record->diagnosis->arena
                                       : NULL;
    // Callers count its time.
    bool timed = stage == STAGE_RELAXED && !record->facts.kernel && !is_unused_twin(record->ir);
    bool changed = advance_to_stage(session, record, stage, function,
                                    timed && !arena ? &session->arena : arena);
    if (timed && record->figures.workload)
        record->demand =
            DUPLICATE(&session->arena, Phase, record->figures.workload->phases.items, 1);
    if (stage == STAGE_RELAXED && session->wants_remarks) {
        survey_ir(session, record);
        survey_code(session, record, function);
        report_final_code(session, record);
    }
    return changed;
}

void session_end(Session *session) {
    if (!session)
        return;
    report_postponed(session);
    end_advice(session);
    session_free(session);
}
