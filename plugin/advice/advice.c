#include "advice/advice.h"

#include "bridge/aside.h"
#include "codegen/facts.h"
#include "explain/explain.h"
#include "explain/problem.h"

#include <stdlib.h>

void keep_originals(Session *session, LLVMModuleRef module) {
    if (!session->machine || !session->wants_remarks)
        return;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv ||
            LLVMIsDeclaration(function))
            continue;
        const char *waves = function_attribute(&session->arena, function, ATTRIBUTE_WAVES);
        uint32_t least = waves ? (uint32_t)strtoul(waves, NULL, 0) : 0;
        map_put(&session->arena, &session->asked_waves, (uintptr_t)function,
                DUPLICATE(&session->arena, uint32_t, &least, 1));
        if (!session->wants_advice && !session->wants_offers)
            continue;
        LLVMValueRef copy;
        PUSH(&session->arena, session->original_modules, bridge_copy_kernel(function, &copy));
        map_put(&session->arena, &session->originals, (uintptr_t)function, copy);
    }
}

static void remark_on_offer(Remarks *remarks, const Record *record) {
    const Attempt *offer = find_attempt(record->diagnosis, REMEDY_GOAL);
    int waves = waves_of_tier(&record->target, record->figures.tier);
    if (offer && offer->remedy.value == GOAL_OCCUPANCY && offer->waves > waves)
        remark(remarks, REMARK_MISSED, "spillway", "Offer", NULL,
               "{OfferWaves:d} waves instead of {Waves:d} are on offer, at {Price:f} times the "
               "modelled cycles; -spillway-goal=occupancy takes them",
               offer->waves, waves, offer->time);
}

void give_advice(const Session *session, Record *record) {
    Diagnosis *diagnosis = record->diagnosis;
    if (!diagnosis)
        return;
    Remarks remarks = {.arena = &diagnosis->arena};
    if (record->figures.workload) {
        diagnosis->figures = record->figures;
        try_remedies(session, record);
        if (diagnosis->has_peaks)
            explain(&remarks, diagnosis);
    }
    remarks_append(&remarks, &diagnosis->pending);
    remark_on_offer(&remarks, record);
    emit_remarks(session, record->ir, &remarks);
    record->figures.workload = NULL;
    record->diagnosis = NULL;
    arena_free(&diagnosis->arena);
}

void end_advice(Session *session) {
    foreach_item (record, session->steered)
        give_advice(session, *record);
    foreach_item (module, session->original_modules)
        LLVMDisposeModule(*module);
}
