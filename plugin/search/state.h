// What the files of the search share.
#ifndef SPILLWAY_SEARCH_STATE_H
#define SPILLWAY_SEARCH_STATE_H

#include "search/candidate.h"
#include "search/host.h"
#include "search/judge.h"

// What decides between candidates.
typedef enum {
    BY_TRIAL,
    BY_MARGIN,   // trials would take too long, so only what is clear without one is taken
    BY_ESTIMATE, // there is no LLVM to ask, or the user has said not to
} Evidence;

typedef struct {
    const Host *host;
    const PassContext *context; // with LLVM's own target
    Evidence evidence;
    Generator generator;
    Target lifted; // the generator's target, if that is another
    int min_waves; // that it asks for in place of the author's; or 0

    Candidate stock;   // the function as LLVM has it
    bool presumed;     // its figures are no trial's, and only there to be beaten
    Figures estimated; // its figures ahead of any trial
    Figures best_case; // that no allocation of it can beat
    int least_spills;  // to memory, that any allocation of it has
    LIST(Candidate *) candidates;
    const Candidate *sample; // the roomiest that is scheduled; it predicts the others' waits
    Candidate
        *too_costly;  // the last tier, if the next ones were left out for their cost or small gain
    Remarks refusals; // of the first tier that was out of reach

    bool searched;                // nothing forbade or dictated a change
    unsigned trials;              // of candidates, so far
    bool calibrated;              // a trial has shown how far estimates are off:
    double optimism, worst_error; // measured over estimated, for the merit and for the worst guess
    bool needs_hints;             // a candidate without them has spilled
    Candidate *best;              // or `stock`
    double best_merit;
    bool settled;       // for one that beats the best case of LLVM's code, which then has no trial
    const char *reason; // why LLVM's code stays, if it does
    bool goal_matters;  // the other goal may give other code; known only with remarks
    const Candidate *rejected; // the first that lost against it
} Search;

static inline bool is_measured(const Candidate *candidate) {
    return candidate->state == CANDIDATE_MEASURED;
}

// For -spillway-trace. `candidate` may be NULL.
void trace_step(const Search *search, const Candidate *candidate, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
