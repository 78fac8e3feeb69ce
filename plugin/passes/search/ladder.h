// The versions of one function that are worth a look: one for each number of waves in reach.
#ifndef SPILLWAY_PASSES_SEARCH_LADDER_H
#define SPILLWAY_PASSES_SEARCH_LADDER_H

#include "passes/search/version.h"

typedef struct {
    Version version;
    double floor; // see cycle_floor
    bool finished, tried;
    bool packed, unpackable; // with hints for the allocator; or none were found
    bool partly_packed;      // with hints for the values that should not be spilled
    int retries;
    double cycles; // modelled, as a trial found them; 0 until then, and if it fell short
} Rung;

typedef struct {
    Workshop workshop;
    Figures stock; // estimated, until a trial has measured them
    bool on_trial; // versions will be tried, so a margin may be slim
    LIST(Rung *) rungs;
    const Rung *too_costly; // the last one, if the climb stopped for its cost
    Remarks refusals;       // of the first number of waves that was out of reach
} Ladder;

// The most that may be live at `waves` if even a careless allocation is to fit.
Pressure safe_pressure(const Ladder *ladder, int waves, Pressure peak);

// A version that has not started: its budget and goal are set.
Version plan_version(const Ladder *ladder, int waves, Lean lean);

// Adds rungs from `first` to `last` waves, for as long as the budget can be met with a floor of no
// more than `most_cycles`. A first rung that cannot be met still lessens spills.
void climb(Ladder *ladder, int first, int last, double most_cycles);

// Adds the rungs that were left out for their cost.
void climb_on(Ladder *ladder);

// The rung lacks VGPRs: adds one that leaves the allocator that much more room, if there is one.
void add_roomier_rung(Ladder *ladder, const Rung *rung, int lacking);
// Looks for hints for a finished rung, and for a roomier one if there are none.
void pack_rung(Ladder *ladder, Rung *rung);
// The finished rung spills: adds the same with hints for what fits.
void add_partly_packed_rung(Ladder *ladder, const Rung *rung);

#endif
