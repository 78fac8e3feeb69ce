#include "passes/search/ladder.h"

#include "passes/search/packing.h"

#include <math.h>

// A version with fewer clones is worth a trial of its own if it saves this much work.
#define MODEST 0.95

enum {
    SGPR_MARGIN = 4,
    LEAST_SLACK = 4,
    MOST_RETRIES = 3,
    CALLER_SAVED_VGPRS = 40,
    CALLER_SAVED_SGPRS = 30
};

Pressure safe_pressure(const Ladder *ladder, int waves, Pressure peak) {
    const Target *target = ladder->workshop.context.target;
    const Facts *facts = &ladder->workshop.input->facts;
    Pressure safe = budget_for_waves(target, waves, peak.regs[FILE_AGPR]);
    safe.regs[FILE_SGPR] -= safe.regs[FILE_SGPR] / 8 + LEAST_SLACK;
    safe.regs[FILE_VGPR] -= safe.regs[FILE_VGPR] / 5 + LEAST_SLACK;
    // Past the first few, every other group of registers belongs to the caller, and is passed over.
    if (!facts->kernel || facts->call_clobbers) {
        int vgprs = safe.regs[FILE_VGPR];
        safe.regs[FILE_VGPR] = MIN(vgprs, (vgprs + CALLER_SAVED_VGPRS) / 2);
    }
    if (!facts->kernel)
        safe.regs[FILE_SGPR] = CALLER_SAVED_SGPRS - LEAST_SLACK;
    return safe;
}

// Aligned tuples leave holes that the allocator cannot fill, the more the larger the budget.
static int vgpr_margin(const Ladder *ladder, Pressure budget) {
    bool aligned = ladder->workshop.context.target->processor->agprs == AGPRS_UNIFIED;
    int margin = 1 + budget.regs[FILE_VGPR] / (aligned ? 32 : 64);
    return ladder->on_trial ? margin : 2 * margin;
}

Version plan_version(const Ladder *ladder, int waves, Lean lean) {
    const Workshop *workshop = &ladder->workshop;
    Version version = {.waves = waves, .lean = lean, .refusals = {.arena = workshop->input->arena}};
    version.goal = version.budget =
        budget_for_waves(workshop->context.target, waves, lean.peak.regs[FILE_AGPR]);
    version.goal.regs[FILE_VGPR] -= vgpr_margin(ladder, version.budget);
    version.goal.regs[FILE_SGPR] -= SGPR_MARGIN;
    // A file that fits as it is gives up nothing for a margin.
    foreach_file (file) {
        int spills = file == FILE_SGPR ? ladder->stock.sgpr_spills : ladder->stock.vgpr_spills;
        if (!spills && ladder->stock.regs[file] <= version.budget.regs[file])
            version.goal.regs[file] = MAX(version.goal.regs[file], workshop->input_peak.regs[file]);
    }
    return version;
}

static Rung *add_rung(Ladder *ladder, const Version *version) {
    const PassContext *context = &ladder->workshop.context;
    Arena *arena = ladder->workshop.input->arena;
    Rung *rung = NEW(arena, Rung, 1);
    rung->version = *version;
    rung->floor = cycle_floor(version->lean.function, context->cfg, context->target);
    PUSH(arena, ladder->rungs, rung);
    return rung;
}

// The peak decides most of what is spilled, so clones that only lower the rest may not pay.
static void add_modest_rung(Ladder *ladder, const Version *thorough, double thorough_cycles) {
    if (thorough->lean.sunk == ladder->workshop.input)
        return;
    Version version = plan_version(ladder, thorough->waves, first_lean(&ladder->workshop));
    Pressure goal = version.goal;
    version.goal = pressure_max(goal, thorough->lean.peak);
    reduce_pressure(&ladder->workshop, &version);
    version.goal = goal;
    const PassContext *context = &ladder->workshop.context;
    double cycles = cycle_floor(version.lean.function, context->cfg, context->target);
    if (cycles < thorough_cycles * MODEST)
        add_rung(ladder, &version);
}

static void climb_from(Ladder *ladder, Lean lean, int first, int last, double most_cycles) {
    const Target *target = ladder->workshop.context.target;
    for (int waves = first; waves <= last; waves++) {
        Version version = plan_version(ladder, waves, lean);
        if (waves > ladder->stock.waves && occupancy(target, version.budget) > waves)
            continue; // the next number has the same budget
        reduce_pressure(&ladder->workshop, &version);
        if (!version.reached) {
            ladder->refusals = version.refusals;
            if (waves == ladder->stock.waves) {
                double cycles = add_rung(ladder, &version)->floor;
                add_modest_rung(ladder, &version, cycles);
            }
            return;
        }
        const Rung *rung = add_rung(ladder, &version);
        if (rung->floor > most_cycles) {
            ladder->too_costly = rung;
            return;
        }
        lean = version.lean;
    }
}

void climb(Ladder *ladder, int first, int last, double most_cycles) {
    climb_from(ladder, first_lean(&ladder->workshop), first, last, most_cycles);
}

void climb_on(Ladder *ladder) {
    const Rung *top = ladder->too_costly;
    if (top)
        climb_from(ladder, top->version.lean, top->version.waves + 1,
                   ladder->workshop.context.target->max_waves, INFINITY);
}

void add_roomier_rung(Ladder *ladder, const Rung *rung, int lacking) {
    if (rung->retries == MOST_RETRIES)
        return;
    Version version = rung->version;
    int peak = MIN(version.peak.regs[FILE_VGPR], version.goal.regs[FILE_VGPR]);
    version.goal.regs[FILE_VGPR] = peak - MIN(lacking, 1 + peak / 8);
    reduce_pressure(&ladder->workshop, &version);
    if (version.lean.peak.regs[FILE_VGPR] < rung->version.peak.regs[FILE_VGPR])
        add_rung(ladder, &version)->retries = rung->retries + 1;
}

void pack_rung(Ladder *ladder, Rung *rung) {
    Version *version = &rung->version;
    bool spills_scalars = version->estimate.sgpr_spills; // into a VGPR of their own
    int lacking = pack_vgprs(ladder->workshop.context.scratch, version->function,
                             version->budget.regs[FILE_VGPR] - spills_scalars);
    rung->packed = !lacking;
    rung->unpackable = lacking;
    if (lacking)
        add_roomier_rung(ladder, rung, lacking + rung->retries);
}

void add_partly_packed_rung(Ladder *ladder, const Rung *rung) {
    Rung *twin = add_rung(ladder, &rung->version);
    Version *version = &twin->version;
    version->function = function_share(version->function->arena, version->function);
    pack_busiest_vgprs(ladder->workshop.context.scratch, version->function,
                       version->budget.regs[FILE_VGPR]);
    twin->finished = twin->partly_packed = true;
}
