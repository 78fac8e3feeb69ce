#include "explain/describe.h"

#include "analysis/lanes.h"
#include "analysis/layout.h"
#include "cost/estimate.h"
#include "cost/price.h"
#include "ir/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void describe_block(FILE *out, const Layout *layout, Liveness liveness, uint32_t block) {
    const BlockPlace *place = &layout->cfg->blocks[block];
    const Loop *loop = loop_of(layout->cfg, block);
    Pressure peak = {0};
    for (uint32_t at = layout->starts[place->rank]; at < layout->starts[place->rank + 1]; at++)
        peak = pressure_max(peak, layout->positions[at].pressure);
    fprintf(out, "block %u:", block);
    if (place->idom != NO_ID)
        fprintf(out, " idom %u", place->idom);
    if (loop->depth)
        fprintf(out, " loop %u depth %u", loop->header, loop->depth);
    fprintf(out, " peak s%d v%d a%d live-in", peak.regs[FILE_SGPR], peak.regs[FILE_VGPR],
            peak.regs[FILE_AGPR]);
    for (LiveCursor in = live_cursor(&liveness, &liveness.in[block]); next_live(&in);) {
        const LiveReg *live = &in.live;
        const Reg *reg = &layout->function->regs.items[live->reg];
        fprintf(out, " %s", print_reg(layout->function->arena, layout->function, live->reg));
        if (live->lanes != reg->lanes)
            fprintf(out, ":%#" PRIx64, live->lanes);
    }
    fputc('\n', out);
}

static void describe_target(FILE *out, Arena *arena, const Function *function, const Cfg *cfg) {
    Target target;
    if (!target_init(&target, &function->facts))
        return;
    Pressure peak = peak_pressure(arena, function);
    const Workload *workload = estimate_figures(arena, &target, function, cfg, peak).workload;
    int waves = occupancy(&target, peak);
    fprintf(out, "waves %d of %d to %d (%d by LLVM's count), ", waves, target.min_waves,
            target.max_waves, llvm_occupancy(&target, peak));
    fprintf(out, "modelled cycles %.0f alone and %.0f shared\n", likely_cycles(workload, 1),
            likely_cycles(workload, waves));
}

char *describe_analyses(Arena *arena, const Function *input) {
    Function *function = function_copy(arena, input);
    Arena scratch = {0};
    find_effective_lanes(&scratch, function);
    arena_free(&scratch);
    const Cfg *cfg = analyse_cfg(arena, function);
    const Layout *layout = lay_out(arena, function, cfg);
    Liveness liveness = analyse_liveness(arena, function);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        abort();
    fprintf(out, "function %s:%s\n", function->name, cfg->regular ? "" : " irregular");
    for (uint32_t rank = 0; rank < function->blocks.count; rank++)
        describe_block(out, layout, liveness, cfg->order[rank]);
    describe_target(out, arena, function, cfg);
    fclose(out);
    char *result = arena_string(arena, text, length);
    free(text);
    return result;
}
