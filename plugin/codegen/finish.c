#include "codegen/finish.h"

#include "codegen/far_branches.h"
#include "codegen/measure.h"
#include "codegen/wait_states.h"

bool advance_to_stage(Session *session, Record *record, LateStage stage, MachineFn *function,
                      Arena *arena) {
    skip_optional_passes(&record->steering, stage == STAGE_BUNDLED && record->own_order);
    if (stage == STAGE_SIZED) {
        bool padded = (record->changed || map_get(&session->rewritten, (uintptr_t)record->ir)) &&
                      add_wait_states_for_asm(session, &record->target, function);
        return (record->own_long_branches && relax_far_branches(session, record, function)) ||
               padded;
    }
    // Callers need the figures of a callable function.
    if (!arena && !session->wants_remarks && record->facts.kernel)
        return false;
    if (stage == STAGE_ALLOCATED)
        count_spills(session, function, &record->figures);
    else if (stage == STAGE_RELAXED && record->known)
        measure_code(session, record, function, arena, &record->figures);
    return false;
}

// Callers are compiled as if the function were LLVM's own, so that nothing changes for them but
// for the better.
void restrict_preserved(Session *session, MachineFn *function, uint32_t *mask) {
    const Record *record = find_record(session, bridge_describe_function(function).ir);
    for (uint32_t i = 0; record && record->changed && i < record->stock.preserved_words; i++)
        mask[i] &= record->stock.preserved[i];
}
