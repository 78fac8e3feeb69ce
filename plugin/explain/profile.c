#include "explain/explain.h"

#include "analysis/layout.h"

#include <string.h>

enum { MOST_PIECES = 256, MOST_LOOPS = 256 };

typedef struct {
    Arena *arena;
    const char *vgprs, *sgprs, *lines, *loops, *steps;
} Lists;

static const char *with_item(Arena *arena, const char *list, const char *item) {
    return arena_format(arena, "%s%s%s", list, *list ? " " : "", item);
}

static const char *with_number(Arena *arena, const char *list, int number) {
    return with_item(arena, list, arena_format(arena, "%d", number));
}

// Lines of other files would point into the wrong text.
static int own_line(const Function *function, const Instr *instr) {
    if (!instr || !instr->loc || !instr->loc->file || !function->loc || !function->loc->file)
        return 0;
    const SourceLoc *loc = instr->loc->caller ? instr->loc->caller : instr->loc;
    return strcmp(loc->file, function->loc->file) ? 0 : (int)loc->line;
}

static void add_piece(Lists *lists, const Layout *layout, const Target *target, uint32_t begin,
                      uint32_t end) {
    int vgprs = 0, sgprs = 0, line = 0;
    for (uint32_t at = begin; at < end; at++) {
        const Position *position = &layout->positions[at];
        int here = vector_footprint(target, position->pressure);
        if ((here > vgprs || !line) && own_line(layout->function, position->instr))
            line = own_line(layout->function, position->instr);
        vgprs = MAX(vgprs, here);
        sgprs = MAX(sgprs, position->pressure.regs[FILE_SGPR]);
    }
    lists->vgprs = with_number(lists->arena, lists->vgprs, vgprs);
    lists->sgprs = with_number(lists->arena, lists->sgprs, sgprs);
    lists->lines = with_number(lists->arena, lists->lines, line);
}

void record_profile(const PassContext *context, const Function *function, const char *stage) {
    Arena *scratch = context->scratch;
    const Target *target = context->target;
    ArenaMark mark = arena_mark(scratch);
    const Layout *layout = lay_out(scratch, function, context->cfg);
    uint64_t count = MAX(layout->count, 1), pieces = MIN(count, MOST_PIECES);
    Lists lists = {scratch, "", "", "", "", ""};
    for (uint64_t piece = 0; piece < pieces; piece++)
        add_piece(&lists, layout, target, (uint32_t)(piece * count / pieces),
                  (uint32_t)((piece + 1) * count / pieces));
    for (uint32_t i = 1; i < MIN(context->cfg->loops.count, MOST_LOOPS); i++) {
        const Loop *loop = &context->cfg->loops.items[i];
        const char *item =
            arena_format(scratch, "%d-%d:%u", (int)(layout->starts[loop->first] * pieces / count),
                         (int)(loop_end(layout, loop) * pieces / count), loop->depth);
        lists.loops = with_item(scratch, lists.loops, item);
    }
    for (int waves = target->max_waves, last = 0; waves >= target->min_waves; waves--) {
        int vgprs = vgprs_for_waves(target, waves);
        if (vgprs > last)
            lists.steps =
                with_item(scratch, lists.steps, arena_format(scratch, "%d:%d", waves, vgprs));
        last = vgprs;
    }
    remark(context->remarks, REMARK_ANALYSIS, "spillway", "Profile", NULL,
           "|{Stage:s}{Instructions:d}{VGPRs:s}{SGPRs:s}{Lines:s}{Loops:s}{Steps:s}{Limit:d}",
           stage, (int)function_instr_count(function), lists.vgprs, lists.sgprs, lists.lines,
           lists.loops, lists.steps,
           MIN(vector_footprint(target, target->allocatable),
               vgprs_for_waves(target, target->min_waves)));
    arena_release(scratch, mark);
}
