#include "passes/search/version.h"

#include "analysis/liveness.h"
#include "passes/clause.h"

enum { MOST_ALTERNATIONS = 3 };

Workshop workshop_new(const PassContext *context, const Function *input) {
    return (Workshop){
        .context = *context, .input = input, .input_peak = peak_pressure(context->scratch, input)};
}

void workshop_free(Workshop *workshop) {
    arena_free(&workshop->scheduler_arena);
}

Lean first_lean(const Workshop *workshop) {
    return (Lean){workshop->input,
                  workshop->input,
                  workshop->input_peak,
                  {.copies_left = workshop->context.options->sink_copy_limit}};
}

static bool is_enabled(const Workshop *workshop, Pass pass) {
    return has_pass(workshop->context.options->passes, pass);
}

// The regions stay cached for as long as sink does not make a new function.
static Scheduler *scheduler_for(Workshop *workshop, const Lean *lean) {
    if (workshop->scheduled != lean->sunk || !workshop->context.options->region_cache) {
        arena_release(&workshop->scheduler_arena, (ArenaMark){0});
        workshop->scheduler =
            scheduler_new(&workshop->scheduler_arena, &workshop->context, lean->function);
        workshop->scheduled = lean->sunk;
    }
    return workshop->scheduler;
}

// Returns whether that brought the peak nearer to the goal.
static bool squeeze(Workshop *workshop, Lean *lean, Pressure goal) {
    if (!is_enabled(workshop, PASS_SCHEDULE))
        return false;
    int before = shortfall(lean->peak, goal);
    Function *squeezed = function_share(workshop->input->arena, lean->function);
    lean->peak = schedule_for_pressure(scheduler_for(workshop, lean), squeezed, goal);
    lean->function = squeezed;
    return shortfall(lean->peak, goal) < before;
}

static bool sink_lean(const Workshop *workshop, Version *version) {
    Lean *lean = &version->lean;
    PassContext context = workshop->context;
    version->refusals = (Remarks){.arena = workshop->input->arena};
    context.remarks = context.remarks ? &version->refusals : NULL;
    Function *sunk = sink(&context, lean->function, version->goal, &lean->sink, &lean->peak);
    if (sunk)
        lean->sunk = lean->function = sunk;
    return sunk;
}

// Sink sees exact pressure in the least order, so that it only makes again what no order can fit.
// Its clones in turn give the scheduler new freedom.
void reduce_pressure(Workshop *workshop, Version *version) {
    Lean *lean = &version->lean;
    for (int turn = 0; !fits(lean->peak, version->goal); turn++) {
        bool progress = squeeze(workshop, lean, version->goal) || !turn;
        if (!progress || fits(lean->peak, version->goal) || !is_enabled(workshop, PASS_SINK) ||
            turn == MOST_ALTERNATIONS || !sink_lean(workshop, version))
            break;
    }
    // SGPRs that spill at any number of waves do not stand in the way of more.
    Pressure needed = lean->peak;
    needed.regs[FILE_SGPR] =
        MIN(needed.regs[FILE_SGPR], workshop->context.target->allocatable.regs[FILE_SGPR]);
    version->reached = fits(needed, version->budget);
    if (workshop->context.remarks && !fits(lean->peak, version->budget) &&
        is_enabled(workshop, PASS_SCHEDULE))
        remark_on_overflows(scheduler_for(workshop, lean), &version->refusals, version->budget);
}

void finish_version(Workshop *workshop, Version *version, PassSet passes) {
    Arena *arena = workshop->input->arena;
    PassContext context = workshop->context;
    const Lean *lean = &version->lean;
    Pressure goal = version->goal;
    version->scheduled = function_share(arena, lean->function);
    version->peak = lean->peak;
    version->changed = lean->sunk != workshop->input ? 1U << PASS_SINK : 0;
    if (has_pass(passes, PASS_SCHEDULE)) {
        Scheduler *scheduler = scheduler_for(workshop, lean);
        version->peak = schedule_for_latency(scheduler, version->scheduled, goal);
        version->changed |= is_reordered(version->scheduled) ? 1U << PASS_SCHEDULE : 0;
    }
    version->function = function_share(arena, version->scheduled);
    version->remarks = (Remarks){.arena = arena};
    context.remarks = context.remarks ? &version->remarks : NULL;
    if (has_pass(passes, PASS_CLAUSE) && form_clauses(&context, version->function, goal))
        version->changed |= 1U << PASS_CLAUSE;
    version->wave = model_wave(&context, version->function, version->peak);
    version->estimate = estimate_figures(context.target, &version->wave, version->peak);
}

Wave model_wave(const PassContext *context, const Function *function, Pressure peak) {
    Wave wave = estimate_wave(context->scratch, function, context->cfg, context->target, true);
    if (peak.regs[FILE_VGPR] > context->target->allocatable.regs[FILE_VGPR])
        add_spill_traffic(context->scratch, function, context->cfg, &wave);
    return wave;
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
    figures.rated_cycles = cycles_per_wave(wave, figures.waves);
    Wave plain = at_full_rate(wave);
    figures.cycles = cycles_per_wave(&plain, figures.waves);
    return figures;
}
