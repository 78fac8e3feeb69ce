#include "search/bounds.h"

#include "analysis/layout.h"
#include "search/tuning.h"

// Past these, every other group of registers belongs to the caller, and is passed over.
enum { CALLER_SAVED_VGPRS = 40, CALLER_SAVED_SGPRS = 30 };

// 16-bit values may fill the unused halves of other registers.
static int vgprs_if_packed(const PassContext *context, const Function *function) {
    ArenaMark mark = arena_mark(context->scratch);
    const Layout *layout = lay_out(context->scratch, function, context->cfg);
    const Lanes *live =
        lanes_at_peak(context->scratch, layout, peak_position(layout, FILE_VGPR), FILE_VGPR);
    int halves = 0;
    for (uint32_t reg = 0; reg < function->regs.count; reg++)
        halves += function->regs.items[reg].file == FILE_VGPR ? __builtin_popcountll(live[reg]) : 0;
    arena_release(context->scratch, mark);
    return halves / 2;
}

Pressure least_needed(const PassContext *context, const Function *function, Pressure peak) {
    bool halves = false;
    foreach_item (reg, function->regs)
        halves |= is_half(reg);
    int vgprs = halves ? vgprs_if_packed(context, function)
                       : peak.regs[FILE_VGPR] - vgprs_lost_to_calls(&function->facts);
    peak.regs[FILE_VGPR] = MAX(0, vgprs - tuning.overstated);
    peak.regs[FILE_SGPR] =
        MAX(0, peak.regs[FILE_SGPR] - (int)function->facts.call_clobbers - tuning.overstated);
    return peak;
}

Pressure most_needed(const Function *function, Pressure peak) {
    const Facts *facts = &function->facts;
    int *regs = peak.regs;
    if (!facts->kernel || facts->call_clobbers)
        regs[FILE_VGPR] += MAX(0, regs[FILE_VGPR] - CALLER_SAVED_VGPRS);
    regs[FILE_VGPR] += regs[FILE_VGPR] / tuning.vgprs_per_slack + tuning.least_slack;
    regs[FILE_SGPR] += regs[FILE_SGPR] / tuning.sgprs_per_slack + tuning.least_slack;
    if (!facts->kernel && regs[FILE_SGPR] > CALLER_SAVED_SGPRS)
        regs[FILE_SGPR] = REGS_IN_FILE;
    return peak;
}

Pressure safe_pressure(const Function *function, Pressure budget) {
    Pressure safe = budget;
    foreach_file (file) {
        while (safe.regs[file] > 0 && most_needed(function, safe).regs[file] > budget.regs[file])
            safe.regs[file]--;
    }
    return safe;
}
