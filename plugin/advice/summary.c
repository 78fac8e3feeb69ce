#include "advice/summary.h"

#include "advice/advice.h"
#include "bridge/diagnostics.h"
#include "codegen/measure.h"
#include "codegen/source.h"

#include <stdlib.h>
#include <string.h>

// LLVM's own figure is the only one for a processor that has no table.
static int launchable_waves(const Record *record, const int *figures) {
    if (!record->known)
        return figures[FIGURE_WAVES];
    Pressure used = {{figures[FIGURE_SGPRS] - record->target.extra_sgprs, figures[FIGURE_VGPRS],
                      figures[FIGURE_AGPRS]}};
    return MIN(occupancy(&record->target, used), figures[FIGURE_WAVES]);
}

static void emit_summary(const Session *session, const Record *record) {
    Arena arena = {0};
    Remarks remarks = {.arena = &arena};
    const int *figures = record->summary;
    int waves = launchable_waves(record, figures);
    size_t length;
    const char *name = LLVMGetValueName2(record->ir, &length);
    // It is an analysis, but whoever asks only for what Spillway did expects it too.
    bool as_analysis = bridge_shows_remarks(session->context, BRIDGE_ANALYSIS, "spillway") ||
                       !bridge_shows_remarks(session->context, BRIDGE_PASSED, "spillway");
    remark(
        &remarks, as_analysis ? REMARK_ANALYSIS : REMARK_PASSED, "spillway", "Summary", NULL,
        "{Title:s} on {Processor:s}: {Waves:d} of {MaxWaves:d} waves, {VGPRs:d} VGPRs, {AGPRs:d} "
        "AGPRs, {SGPRs:d} SGPRs, {VGPRSpills:d} VGPR spills, {SGPRSpills:d} SGPR spills, "
        "{ScratchBytes:d} bytes of scratch",
        readable_name(&arena, record->ir), record->facts.processor, waves,
        MAX(record->target.max_waves, waves), figures[FIGURE_VGPRS], figures[FIGURE_AGPRS],
        figures[FIGURE_SGPRS], figures[FIGURE_VGPR_SPILLS], figures[FIGURE_SGPR_SPILLS],
        figures[FIGURE_SCRATCH]);
    if (waves != figures[FIGURE_WAVES])
        remark_more(&remarks,
                    "; LLVM counts {LLVMWaves:d} waves, but not whole groups, all LDS or the trap "
                    "handler's SGPRs",
                    figures[FIGURE_WAVES]);
    remark_more(&remarks, "|{Name:s}{Kernel:d}{Format:d}", arena_string(&arena, name, length),
                (int)record->facts.kernel, REMARK_FORMAT);
    emit_remarks(session, record->ir, &remarks);
    arena_free(&arena);
}

// A call whose target is not known is charged the most registers of any callable function.
static bool is_postponed(const Record *record) {
    return record->unknown_call && record->facts.kernel && record->known;
}

// A figure that depends on a callee not seen yet comes as an expression, and the one that was read
// off the code stands.
static void hear_figure(void *state, const char *key, const char *value) {
    static const char *const keys[FIGURE_COUNT] = {
        "Occupancy", "NumVGPR", "NumAGPR", "NumSGPR", "VGPRSpill", "SGPRSpill", "ScratchSize"};
    Session *session = state;
    Record *record = session->printing;
    char *end;
    long number = strtol(value, &end, 10);
    for (Figure figure = 0; record && figure < FIGURE_COUNT; figure++) {
        if (!strcmp(key, keys[figure]) && end != value && !*end)
            record->summary[figure] = (int)number;
    }
    if (record && !strcmp(key, keys[FIGURE_VGPR_SPILLS])) { // the last of them
        session->printing = NULL;
        if (!is_postponed(record))
            emit_summary(session, record);
    }
}

static void read_off_registers(Record *record) {
    Pressure used = record->figures.used;
    record->summary[FIGURE_WAVES] = record->known ? llvm_occupancy(&record->target, used) : 0;
    record->summary[FIGURE_VGPRS] = used.regs[FILE_VGPR];
    record->summary[FIGURE_AGPRS] = used.regs[FILE_AGPR];
    record->summary[FIGURE_SGPRS] = used.regs[FILE_SGPR] + record->target.extra_sgprs;
}

static void summarize(Session *session, Record *record) {
    read_off_registers(record);
    record->summary[FIGURE_VGPR_SPILLS] = record->figures.vgpr_spills;
    record->summary[FIGURE_SGPR_SPILLS] = record->figures.sgpr_spills;
    record->summary[FIGURE_SCRATCH] = record->figures.scratch;
    if (!record->facts.kernel) {
        if (record->known)
            emit_summary(session, record);
        return;
    }
    session->printing = record;
    if (!session->listening)
        bridge_start_listening(session->context, hear_figure, session);
    session->listening = true;
}

static void report_long_jumps(const Session *session, const Record *record) {
    Arena arena = {0};
    Remarks remarks = {.arena = &arena};
    int jumps = record->figures.long_jumps, pairs = (int)record->secured_pairs;
    if (pairs)
        remark(&remarks, REMARK_ANALYSIS, "spillway-long-branch", "LongJumps", NULL,
               "the final code has {Jumps:d} long jump(s); a pair was secured at {Secured:d} "
               "branch(es)",
               jumps, pairs);
    else if (jumps)
        remark(&remarks, REMARK_MISSED, "spillway-long-branch", "Unforeseen", NULL,
               "missed {Jumps:d} long jump(s): no pair was secured, so each takes one that happens "
               "to be free",
               jumps);
    if (record->islands)
        remark(&remarks, REMARK_PASSED, "spillway-long-branch", "Islands", NULL,
               "far branches that found no free SGPR pair hop along {Islands:d} short ones",
               (int)record->islands);
    emit_remarks(session, record->ir, &remarks);
    arena_free(&arena);
}

void report_final_code(Session *session, Record *record) {
    if (!record->facts.kernel)
        PUSH(&session->arena, session->callables, record);
    if (is_postponed(record))
        PUSH(&session->arena, session->postponed, record);
    else
        give_advice(session, record);
    if (record->own_long_branches)
        report_long_jumps(session, record);
    if (session->wants_summaries)
        summarize(session, record);
}

void report_postponed(Session *session) {
    Pressure most = {0};
    const Record *hungriest = NULL;
    int vgprs = 0;
    foreach_item (each, session->callables) {
        const Record *callable = *each;
        int own = callable->known ? vector_footprint(&callable->target, callable->figures.used) : 0;
        hungriest = own > vgprs ? callable : hungriest;
        vgprs = MAX(vgprs, own);
        most = pressure_max(most, callable->figures.used);
    }
    foreach_item (each, session->postponed) {
        Record *record = *each;
        Figures *figures = &record->figures;
        Diagnosis *diagnosis = record->diagnosis;
        if (diagnosis && hungriest && vgprs > vector_footprint(&record->target, figures->used))
            diagnosis->hungriest =
                (Callee){short_name(&diagnosis->arena, hungriest->ir), .vgprs = vgprs};
        // LLVM takes such a call to use flat scratch, whose base lies above all other SGPRs.
        Pressure charged = most;
        if (record->target.processor->family == FAMILY_GFX9)
            charged.regs[FILE_SGPR] += SGPRS_WITH_FLAT_SCRATCH - record->target.extra_sgprs;
        figures->used = pressure_max(figures->used, charged);
        figures->tier = tier_of(&record->target, figures->used);
        give_advice(session, record);
        read_off_registers(record);
        if (session->wants_summaries)
            emit_summary(session, record);
    }
}
