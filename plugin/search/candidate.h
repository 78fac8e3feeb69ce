// A candidate is one version of a function, made by the passes for one tier.
#ifndef SPILLWAY_SEARCH_CANDIDATE_H
#define SPILLWAY_SEARCH_CANDIDATE_H

#include "passes/schedule.h"
#include "passes/sink.h"
#include "search/evaluator.h"

// The function with its pressure brought down, and no register spent on time yet. The next tier
// starts from it.
typedef struct {
    const Function *combined, *sunk; // as those passes left it; NULL if they did nothing
    const Function *function;        // the same instructions, in the order that has `peak`
    Pressure peak;
    SinkState sink;
} Reduced;

typedef enum {
    CANDIDATE_REDUCED,   // its figures are the best that it could reach
    CANDIDATE_SCHEDULED, // they are estimated
    CANDIDATE_ASSIGNED,  // it is ready for a trial
    CANDIDATE_MEASURED,  // they are those of a trial
    CANDIDATE_CLOSED,    // it is done with, and has had no trial that ended
} CandidateState;

typedef struct {
    CandidateState state;
    int number, tier;
    int retries, lacked; // candidates before it that lacked registers, and how many the last did
    PassSet passes;      // that may work on it
    Pressure budget;     // what the tier leaves to each wave
    Pressure limit;      // for pressure: less, because no allocation packs perfectly
    Reduced reduced;
    bool
        has_slack; // it, or a variant, is reduced below its limit to leave room for loads in flight
    bool has_roomier; // a variant with a wider margin has been made
    bool fits;        // the budget, if need be with spill code of its own
    bool assigned;    // each register has a hint; otherwise only those that found a place
    int stored_words; // by that code
    const Function *stages[PASS_COUNT]; // behind each pass; NULL where that changed nothing
    const Function *function;           // the last of them
    Pressure peak;
    Orders orders;
    Figures figures;
    const Workload *work; // without any wait
    Remarks remarks, refusals;
    bool has_modest; // another one makes do with fewer clones
} Candidate;

// What all candidates of one function share.
typedef struct {
    PassContext context; // with the target that they may use, which can be larger than LLVM's
    const Function *input;
    Pressure input_peak;
    Reduced start; // the input, combined
    Remarks combining;
    RegionCache regions;
} Generator;

Reduced unreduced(const Generator *generator);
// Sets `start`.
void combine_input(Generator *generator);

// These are the steps of a candidate's life, in order.

// Schedules and sinks toward its limit.
void reduce_pressure(Generator *generator, Candidate *candidate);
// For one that does not fit; returns whether it now does.
bool spill_candidate(Generator *generator, Candidate *candidate);
// Spends what the limit leaves on throughput and clauses.
void schedule_candidate(Generator *generator, Candidate *candidate);
// Returns how many registers the assignment lacked.
int assign_candidate(const Generator *generator, Candidate *candidate);

PassSet changed_by(const Candidate *candidate);

#endif
