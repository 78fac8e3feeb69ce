// What one wave asks of its SIMD, loop by loop. Prices for any number of waves and any trip counts
// follow from it without another look at the code.
#ifndef SPILLWAY_COST_WORKLOAD_H
#define SPILLWAY_COST_WORKLOAD_H

#include "analysis/cfg.h"
#include "cost/trace.h"

// Threads may all go one way, as often as LLVM expects, or some may go each way.
typedef enum { BRANCHES_LIKELY, BRANCHES_BOTH, BRANCH_GUESSES } BranchGuess;

// In cycles, for one trip.
typedef struct {
    double alone;    // the wave's, if it has the SIMD to itself
    double together; // those of all waves of one group on the SIMD; 0 unless they meet at barriers
    double busy[UNIT_COUNT];
} Demand;

// The function, or a loop. Its demand includes the first trip of each loop inside it.
typedef struct Phase {
    uint32_t parent, header;
    double entered, trips; // as in Weights
    bool counted;          // `trips` is a constant
    Demand demands[MEMORY_LEVELS][BRANCH_GUESSES];
} Phase;

typedef struct {
    LIST(Phase) phases; // a phase follows its parent; the first is the function
    int group_waves;    // of one group on one SIMD
} Workload;

// `cfg` is that of the trace's graph. With `ideal`, the wave is taken never to wait.
Workload *measure_workload(Arena *arena, const Target *target, const Trace *trace, const Cfg *cfg,
                           bool ideal);

Workload *copy_workload(Arena *arena, const Workload *workload);

// The cycles for each finished wave, if `waves` with this demand meet at random.
double shared_cycles(double alone, const double *busy, double waves);
double busiest_cycles(const double *busy);

#endif
