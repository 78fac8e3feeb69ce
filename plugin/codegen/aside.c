#include "codegen/aside.h"

static bool compile(const Session *session, TrialLog *log, LLVMValueRef copy,
                    const Options *options, bool with_stock, Outcome *outcome) {
    LLVMModuleRef module = LLVMGetGlobalParent(copy);
    Session *own = session_new(session->context, options);
    own->options.print_before = own->options.print_after = 0;
    own->options.trace = false;
    own->aside = true;
    own->wants_stock = with_stock;
    own->reuses_trials = log->wants_code;
    map_put(&own->arena, &own->trial_logs, (uintptr_t)copy, log);
    AsideResult result =
        session->machine ? bridge_compile_aside(session->machine, module, own) : ASIDE_FAILED;
    const Record *record = find_record(own, copy);
    bool compiled = result != ASIDE_FAILED && record && record->figures.workload &&
                    (!with_stock || record->has_stock || !record->changed);
    FinishedCode *code = record ? record->code : NULL;
    bool keeps = code && compiled && result == ASIDE_QUIET;
    if (compiled)
        *outcome =
            (Outcome){record->target, keep_figures(log->arena, record->figures),
                      keep_figures(log->arena, record->changed ? record->stock : record->figures),
                      record->unfused_sums, keeps ? code : NULL};
    session_free(own);
    if (keeps) {
        bridge_own_module(code);
    } else {
        bridge_free_code(code);
        LLVMDisposeModule(module);
    }
    return compiled;
}

bool compile_aside(const Session *session, TrialLog *log, LLVMValueRef copy, const Options *options,
                   bool with_stock, Outcome *outcome) {
    Options plain = *options;
    plain.passes &= ~(1U << PASS_REWRITE);
    return compile(session, log, copy, &plain, with_stock, outcome);
}

bool compile_with_rewrites(const Session *session, Arena *arena, LLVMValueRef copy,
                           const Options *options, Outcome *outcome) {
    return compile(session, &(TrialLog){.arena = arena}, copy, options, false, outcome);
}
