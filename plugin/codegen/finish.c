// What is said of a function once LLVM has finished it.
#include "bridge/diagnostics.h"
#include "codegen/measure.h"
#include "codegen/session.h"

#include <stdlib.h>
#include <string.h>

static void emit_summary(const Session *session, const Record *record) {
    Arena arena = {0};
    Remarks remarks = {.arena = &arena};
    const int *figures = session->summary;
    size_t length;
    const char *name = LLVMGetValueName2(record->ir, &length);
    // It is an analysis, but whoever asks only for what Spillway did expects it too.
    bool as_analysis = bridge_shows_remarks(session->context, BRIDGE_ANALYSIS, "spillway") ||
                       !bridge_shows_remarks(session->context, BRIDGE_PASSED, "spillway");
    remark(&remarks, as_analysis ? REMARK_ANALYSIS : REMARK_PASSED, "spillway", "Summary", NULL,
           "{Name:s} on {Processor:s}: {Waves:d} of {MaxWaves:d} waves, {VGPRs:d} VGPRs, {AGPRs:d} "
           "AGPRs, {SGPRs:d} SGPRs, {VGPRSpills:d} VGPR spills, {SGPRSpills:d} SGPR spills, "
           "{ScratchBytes:d} bytes of scratch|{Kernel:d}{Format:d}",
           arena_string(&arena, name, length), record->facts.processor, figures[FIGURE_WAVES],
           MAX(record->target.max_waves, figures[FIGURE_WAVES]), figures[FIGURE_VGPRS],
           figures[FIGURE_AGPRS], figures[FIGURE_SGPRS], figures[FIGURE_VGPR_SPILLS],
           figures[FIGURE_SGPR_SPILLS], figures[FIGURE_SCRATCH], (int)record->facts.kernel,
           REMARK_FORMAT);
    emit_remarks(record->ir, &remarks);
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

static void summarize(Session *session, const Record *record, MachineFn *function) {
    const Figures *figures = &record->figures;
    int extra_sgprs = record->known ? count_extra_sgprs(function, &record->target) : 0;
    const int read_off[FIGURE_COUNT] = {figures->waves,
                                        figures->regs[FILE_VGPR],
                                        figures->regs[FILE_AGPR],
                                        figures->regs[FILE_SGPR] + extra_sgprs,
                                        figures->vgpr_spills,
                                        figures->sgpr_spills,
                                        (int)MIN(bridge_stack_size(function), INT32_MAX)};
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

static void report_long_jumps(const Record *record) {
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
               "to be free, or saves one in scratch",
               jumps);
    emit_remarks(record->ir, &remarks);
    arena_free(&arena);
}

void observe_spills(Session *session, MachineFn *function) {
    if (session->wants_summaries)
        count_spills(function, &session->opcodes, &record_for(session, function)->figures);
}

void finish_function(Session *session, MachineFn *function) {
    Record *record = session->wants_summaries
                         ? record_for(session, function)
                         : find_record(session, bridge_describe_function(function).ir);
    if (!record)
        return;
    stop_steering(&record->steering);
    if (record->known && (session->wants_remarks || !record->facts.kernel)) {
        measure_code(function, &session->opcodes, &record->target, &record->figures);
        const int *regs = record->figures.regs;
        int own =
            vector_footprint(&record->target, (Pressure){{0, regs[FILE_VGPR], regs[FILE_AGPR]}});
        record->footprint = MAX((uint32_t)own, record->facts.callee_vgprs);
    }
    if (session->wants_remarks && record->own_long_branches)
        report_long_jumps(record);
    if (session->wants_summaries)
        summarize(session, record, function);
}
