#include "passes/version.h"

#include "analysis/liveness.h"
#include "passes/clause.h"

enum { SGPR_MARGIN = 4, MOST_ALTERNATIONS = 3 };

Workshop workshop_new(const PassContext *context, const Function *input) {
    return (Workshop){
        .context = *context, .input = input, .input_peak = peak_pressure(context->scratch, input)};
}

void workshop_free(Workshop *workshop) {
    arena_free(&workshop->scheduler_arena);
}

Lean first_lean(const Workshop *workshop) {
    Arena *arena = workshop->input->arena;
    return (Lean){.function = function_share(arena, workshop->input),
                  .peak = workshop->input_peak,
                  .copies_left = workshop->context.options->sink_copy_limit,
                  .remarks = {.arena = arena}};
}

static bool is_enabled(const Workshop *workshop, Pass pass) {
    return has_pass(workshop->context.options->passes, pass);
}

// The regions stay cached for as long as sink does not make a new function.
static Scheduler *scheduler_for(Workshop *workshop, const Function *function) {
    if (workshop->scheduled_instrs != function) {
        arena_release(&workshop->scheduler_arena, (ArenaMark){0});
        workshop->scheduler = scheduler_new(&workshop->scheduler_arena, &workshop->context, function);
        workshop->scheduled_instrs = function;
    }
    return workshop->scheduler;
}

// The budget less the margins. A function that is known to fit as it is gives up nothing.
static Pressure goal_of(const Workshop *workshop, const Version *version) {
    Pressure goal = version->budget;
    if (workshop->context.options->max_regs)
        return goal;
    goal.regs[FILE_VGPR] -= version->margin;
    goal.regs[FILE_SGPR] -= SGPR_MARGIN;
    foreach_file (file) {
        if (version->fits_as_is[file])
            goal.regs[file] = MAX(goal.regs[file], workshop->input_peak.regs[file]);
    }
    return goal;
}

// The lean function keeps the order that it came with, so that stage 2 can go back to it.
static Function *squeeze(Workshop *workshop, Lean *lean, Pressure goal) {
    Function *squeezed = function_share(lean->function->arena, lean->function);
    if (is_enabled(workshop, PASS_SCHEDULE))
        lean->peak = schedule_for_pressure(scheduler_for(workshop, lean->function), squeezed, goal);
    return squeezed;
}

// Sink sees exact pressure in the least order, so that it only makes again what no order can fit.
// Its clones in turn give the scheduler new freedom.
void reduce_pressure(Workshop *workshop, Version *version) {
    Arena *arena = workshop->input->arena;
    Lean *lean = &version->lean;
    Pressure goal = goal_of(workshop, version);
    bool explains = workshop->context.remarks;
    Remarks remarks = {.arena = arena};
    remarks_append(&remarks, &lean->remarks);
    for (int turn = 0; !fits(lean->peak, goal); turn++) {
        Function *squeezed = squeeze(workshop, lean, goal);
        if (fits(lean->peak, goal) || !is_enabled(workshop, PASS_SINK) || turn == MOST_ALTERNATIONS)
            break;
        PassContext context = workshop->context;
        context.remarks = explains ? &remarks : NULL;
        version->refusals = (Remarks){.arena = arena};
        SinkState state = {lean->copies_left, explains ? &version->refusals : NULL};
        Function *sunk = sink(&context, squeezed, goal, &state);
        if (!sunk)
            break;
        Pressure before = lean->peak;
        *lean = (Lean){sunk, peak_pressure(context.scratch, sunk), true, state.copies_left, remarks};
        if (!is_enabled(workshop, PASS_SCHEDULE) || fits(before, lean->peak))
            turn = MOST_ALTERNATIONS - 1;
    }
    // SGPRs that spill at any number of waves do not stand in the way of more.
    Pressure needed = lean->peak;
    needed.regs[FILE_SGPR] = MIN(needed.regs[FILE_SGPR],
                                 workshop->context.target->allocatable.regs[FILE_SGPR]);
    version->reached = fits(needed, version->budget);
    if (explains && !fits(lean->peak, version->budget) && is_enabled(workshop, PASS_SCHEDULE))
        remark_on_overflows(scheduler_for(workshop, lean->function), &version->refusals,
                            version->budget);
}

void finish_version(Workshop *workshop, Version *version) {
    Arena *arena = workshop->input->arena;
    PassContext context = workshop->context;
    const Lean *lean = &version->lean;
    Pressure goal = goal_of(workshop, version);
    version->scheduled = function_share(arena, lean->function);
    version->peak = lean->peak;
    version->changed = lean->sunk ? 1U << PASS_SINK : 0;
    if (is_enabled(workshop, PASS_SCHEDULE)) {
        Scheduler *scheduler = scheduler_for(workshop, lean->function);
        version->peak = schedule_for_latency(scheduler, version->scheduled, goal);
        version->changed |= is_reordered(version->scheduled) ? 1U << PASS_SCHEDULE : 0;
    }
    version->function = function_share(arena, version->scheduled);
    version->remarks = (Remarks){.arena = arena};
    context.remarks = context.remarks ? &version->remarks : NULL;
    if (is_enabled(workshop, PASS_CLAUSE) && form_clauses(&context, version->function, goal))
        version->changed |= 1U << PASS_CLAUSE;
    version->wave = estimate_wave(context.scratch, version->function, context.cfg, context.target);
    version->estimate = estimate_figures(context.target, &version->wave, version->peak);
}

Figures estimate_figures(const Target *target, const Wave *wave, Pressure peak) {
    const int *allocatable = target->allocatable.regs;
    Figures figures = {0};
    Pressure used;
    foreach_file (file) {
        figures.regs[file] = used.regs[file] = MIN(peak.regs[file], allocatable[file]);
        *(file == FILE_SGPR ? &figures.sgpr_spills : &figures.vgpr_spills) +=
            peak.regs[file] - used.regs[file];
    }
    figures.waves = occupancy(target, used);
    figures.cycles = figures.rated_cycles = cycles_per_wave(wave, figures.waves);
    return figures;
}
