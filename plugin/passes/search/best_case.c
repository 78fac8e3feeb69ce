#include "passes/search/best_case.h"

#include "analysis/cost.h"
#include "analysis/layout.h"

// Pressure can overstate what the allocator needs: a little where lanes may be undefined, by what
// a call overwrites, and by up to half where 16-bit values fill the unused halves of others.
static Pressure least_needed(const Function *function, Pressure peak) {
    enum { OVERSTATED = 2 };
    bool halves = false;
    foreach_item (reg, function->regs)
        halves |= is_half(reg);
    peak.regs[FILE_VGPR] =
        MAX(0, (halves ? peak.regs[FILE_VGPR] / 2 : peak.regs[FILE_VGPR]) - OVERSTATED);
    peak.regs[FILE_SGPR] -= (int)function->facts.call_clobbers + OVERSTATED;
    return peak;
}

// Instead of spilling a value, the allocator may repeat the one instruction that makes it from what
// is live anyway.
static bool may_be_remade(const Layout *layout, const Lanes *live, uint32_t reg) {
    for (const Access *def = layout->defs[reg].begin; def < layout->defs[reg].end; def++) {
        const Instr *instr = layout->positions[def->at].instr;
        bool available = instr->flags & INSTR_REPEATABLE;
        foreach_use (use, instr) {
            available &= !use->effective || (live[use->reg] && use->reg != reg) ||
                         reg_of(layout->function, use)->flags & REG_RESERVED;
        }
        if (available)
            return !merged_lanes(layout, reg);
    }
    return false;
}

static Lanes lanes_read_in(const Layout *layout, uint32_t reg, const Loop *loop) {
    Lanes lanes = 0;
    for (const Access *use = access_from(layout->uses[reg], layout->starts[loop->first]);
         use < layout->uses[reg].end && use->at <= loop_end(layout, loop); use++)
        lanes |= use->operand->effective;
    return lanes;
}

// The VGPRs at the peak that its loop reads. What only passes through can be spilled around it.
typedef struct {
    uint32_t block;
    int vgprs;
} WorkingSet;

static WorkingSet find_working_set(const PassContext *context, const Function *function) {
    ArenaMark mark = arena_mark(context->scratch);
    const Layout *layout = lay_out(context->scratch, function, context->cfg);
    uint32_t peak = peak_position(layout, FILE_VGPR);
    const Lanes *live = lanes_at_peak(context->scratch, layout, peak, FILE_VGPR);
    const Loop *loop = loop_of(context->cfg, block_at(layout, peak));
    Pressure read = {0};
    for (uint32_t reg = 0; reg < function->regs.count; reg++) {
        if (live[reg] && function->regs.items[reg].file == FILE_VGPR &&
            !may_be_remade(layout, live, reg))
            read.regs[FILE_VGPR] += count_words(live[reg] & lanes_read_in(layout, reg, loop));
    }
    WorkingSet set = {block_at(layout, peak), least_needed(function, read).regs[FILE_VGPR]};
    arena_release(context->scratch, mark);
    return set;
}

Figures best_case_of(const PassContext *context, const Function *function, Pressure peak,
                     bool with_spills) {
    const Target *target = context->target;
    const int *allocatable = target->allocatable.regs;
    Pressure used = least_needed(function, peak);
    int lacking = 0;
    WorkingSet set = {0};
    if (with_spills && used.regs[FILE_VGPR] > allocatable[FILE_VGPR] && context->cfg->regular) {
        set = find_working_set(context, function);
        lacking = MAX(0, set.vgprs - allocatable[FILE_VGPR]);
    }
    // The allocator spills into AGPRs for as long as there are any.
    int moves = MIN(lacking, allocatable[FILE_AGPR]), reloads = lacking - moves;
    used.regs[FILE_AGPR] = MAX(used.regs[FILE_AGPR], moves);
    foreach_file (file)
        used.regs[file] = MIN(used.regs[file], allocatable[file]);

    Wave wave = least_wave(function, context->cfg, target);
    wave_enter_block(&wave, context->cfg, set.block);
    wave_reload(&wave, reloads);
    for (; moves; moves--)
        wave_issue(&wave, UNIT_VALU, 1);
    Wave plain = at_full_rate(&wave);
    Figures figures = {.waves = occupancy(target, used), .vgpr_spills = reloads};
    figures.cycles = cycles_per_wave(&plain, figures.waves);
    figures.rated_cycles = cycles_per_wave(&wave, figures.waves);
    return figures;
}
