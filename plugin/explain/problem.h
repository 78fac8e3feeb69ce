// What is wrong with a function, and why.
#ifndef SPILLWAY_EXPLAIN_PROBLEM_H
#define SPILLWAY_EXPLAIN_PROBLEM_H

#include "explain/diagnosis.h"

// From the least to the most serious.
typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_SPARE_WAVES, // registers keep waves out, which would gain next to nothing
    SYMPTOM_SCALAR_SPILLS,
    SYMPTOM_WAVES,
    SYMPTOM_SCRATCH, // that is no spill of its own
    SYMPTOM_SPILLS,
} Symptom;

typedef enum {
    CAUSE_NONE,
    CAUSE_PRESSURE,
    CAUSE_ALLOCATION, // the live values would fit
    CAUSE_CALL,
    CAUSE_UNKNOWN_CALL,
    CAUSE_SAVES, // of the registers that a callable function must keep
    CAUSE_SCHEDULE,
    CAUSE_ARRAY,
} Cause;

typedef struct {
    Symptom symptom;
    Cause cause;
    RegFile file; // the one that is short
    bool spills;  // from that file
    int waves;
    int next_tier, next_waves;   // 0 if registers keep no wave out
    double next_time, best_time; // modelled, of the same code with the next and with all waves
    // These count VGPRs and AGPRs together if `joint`.
    int live, used;
    int allowed; // without spills, or else at the next tier
    bool joint;
} Problem;

Problem find_problem(const Diagnosis *diagnosis);

// The modelled time of one code at its waves against another's.
double time_ratio(const Workload *ours, int our_waves, const Workload *theirs, int their_waves);

// The first attempt of a kind, or NULL.
const Attempt *find_attempt(const Diagnosis *diagnosis, RemedyKind kind);
// Whether it has more waves without more spills, or sheds half of the spills or all scratch.
bool relieves(const Diagnosis *diagnosis, const Attempt *attempt);

// How many of the first `vgprs` VGPRs the function's calls leave as they are.
int kept_by_calls(const Facts *facts, int vgprs);

#endif
