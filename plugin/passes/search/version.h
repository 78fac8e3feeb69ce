// Versions of a function, each made by sink, schedule and clause for one number of waves.
#ifndef SPILLWAY_PASSES_SEARCH_VERSION_H
#define SPILLWAY_PASSES_SEARCH_VERSION_H

#include "analysis/cost.h"
#include "passes/schedule.h"
#include "passes/sink.h"
#include "passes/trial.h"

// The function with pressure brought down, and no register spent on latency yet. Each one starts
// from the one for fewer waves.
typedef struct {
    const Function *sunk;     // as sink left it; the input if sink did nothing
    const Function *function; // the same instructions, in the order that has `peak`
    Pressure peak;
    SinkState sink;
} Lean;

typedef struct {
    int waves;
    Pressure budget; // what that many waves leave to each
    Pressure goal;   // less, because the allocator cannot pack perfectly
    Lean lean;
    bool reached; // the lean function fits the budget
    Remarks refusals;
    // The rest is set by finish_version.
    Function *scheduled, *function; // ahead of clause, and behind it
    Pressure peak;
    PassSet changed;
    Remarks remarks; // of clause
    Wave wave;
    Figures estimate;
} Version;

typedef struct {
    PassContext context;
    const Function *input;
    Pressure input_peak;
    Arena scheduler_arena;
    Scheduler *scheduler;
    const Function *scheduled; // the `sunk` function whose instructions `scheduler` knows
} Workshop;

Workshop workshop_new(const PassContext *context, const Function *input);
void workshop_free(Workshop *workshop);
Lean first_lean(const Workshop *workshop);

// Schedules and sinks toward the version's budget. Takes `budget`, `goal` and `lean`.
void reduce_pressure(Workshop *workshop, Version *version);
// Spends what the budget leaves on latency and clauses.
void finish_version(Workshop *workshop, Version *version, PassSet passes);

Wave model_wave(const PassContext *context, const Function *function, Pressure peak);
// What LLVM will probably make of a function, for hosts that cannot ask it.
Figures estimate_figures(const Target *target, const Wave *wave, Pressure peak);

#endif
