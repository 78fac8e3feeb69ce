#include "codegen/summary.h"

#include "bridge/diagnostics.h"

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
    const int *figures = session->summary;
    int waves = launchable_waves(record, figures);
    size_t length;
    const char *name = LLVMGetValueName2(record->ir, &length);
    // It is an analysis, but whoever asks only for what Spillway did expects it too.
    bool as_analysis = bridge_shows_remarks(session->context, BRIDGE_ANALYSIS, "spillway") ||
                       !bridge_shows_remarks(session->context, BRIDGE_PASSED, "spillway");
    remark(&remarks, as_analysis ? REMARK_ANALYSIS : REMARK_PASSED, "spillway", "Summary", NULL,
           "{Name:s} on {Processor:s}: {Waves:d} of {MaxWaves:d} waves, {VGPRs:d} VGPRs, {AGPRs:d} "
           "AGPRs, {SGPRs:d} SGPRs, {VGPRSpills:d} VGPR spills, {SGPRSpills:d} SGPR spills, "
           "{ScratchBytes:d} bytes of scratch",
           arena_string(&arena, name, length), record->facts.processor, waves,
           MAX(record->target.max_waves, waves), figures[FIGURE_VGPRS], figures[FIGURE_AGPRS],
           figures[FIGURE_SGPRS], figures[FIGURE_VGPR_SPILLS], figures[FIGURE_SGPR_SPILLS],
           figures[FIGURE_SCRATCH]);
    if (waves != figures[FIGURE_WAVES])
        remark_more(&remarks,
                    "; LLVM counts {LLVMWaves:d} waves, but not whole groups, all LDS or the trap "
                    "handler's SGPRs",
                    figures[FIGURE_WAVES]);
    remark_more(&remarks, "|{Kernel:d}{Format:d}", (int)record->facts.kernel, REMARK_FORMAT);
    emit_remarks(session, record->ir, &remarks);
    arena_free(&arena);
}

// A figure that depends on a callee not seen yet comes as an expression, and the one that was read
// off the code stands.
static void hear_figure(void *state, const char *key, const char *value) {
    static const char *const keys[FIGURE_COUNT] = {
        "Occupancy", "NumVGPR", "NumAGPR", "NumSGPR", "VGPRSpill", "SGPRSpill", "ScratchSize"};
    Session *session = state;
    char *end;
    long number = strtol(value, &end, 10);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!strcmp(key, keys[figure]) && end != value && !*end)
            session->summary[figure] = (int)number;
    }
    if (session->printing && !strcmp(key, keys[FIGURE_VGPR_SPILLS])) { // the last of them
        const Record *record = session->printing;
        session->printing = NULL;
        emit_summary(session, record);
    }
}

static void summarize(Session *session, const Record *record) {
    const Figures *figures = &record->figures;
    const int *used = figures->used.regs;
    const int read_off[FIGURE_COUNT] = {
        record->known ? llvm_occupancy(&record->target, figures->used) : 0,
        used[FILE_VGPR],
        used[FILE_AGPR],
        used[FILE_SGPR] + record->target.extra_sgprs,
        figures->vgpr_spills,
        figures->sgpr_spills,
        figures->scratch};
    memcpy(session->summary, read_off, sizeof read_off);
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

void report_final_code(Session *session, const Record *record) {
    if (record->own_long_branches)
        report_long_jumps(session, record);
    if (session->wants_summaries)
        summarize(session, record);
}
