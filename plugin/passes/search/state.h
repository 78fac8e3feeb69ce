// What the files of the search share.
#ifndef SPILLWAY_PASSES_SEARCH_STATE_H
#define SPILLWAY_PASSES_SEARCH_STATE_H

#include "passes/search/choice.h"
#include "passes/search/ladder.h"

typedef struct {
    const Pipeline *pipeline;
    const PassContext *context;
    const Function *input;
    Evidence evidence;
    bool packs; // hints are possible
    Ladder ladder;

    // LLVM's own code.
    Wave stock_wave;
    Figures stock_at_best;
    bool stock_measured;

    // What the trials so far have shown.
    unsigned trials_left;
    double optimism;  // measured merit over promised
    bool needs_hints; // a version without them has spilled
    Choice best;
    double best_merit;
    const char *harm; // why the first version was turned down
    Figures rejected; // and its figures
} Search;

void measure_stock(Search *search);

// The floor beyond which no version can pay.
double most_affordable_cycles(const Search *search);
// The rung to try next and the merit that it promises, or NULL if none is worth it.
Rung *most_promising(Search *search, double *promise);

// These judge a finished rung without a trial.
bool seems_harmless(const Search *search, const Rung *rung);
bool is_sure_to_fit(const Search *search, const Rung *rung);
bool is_clear_gain(const Search *search, const Rung *rung);

// Runs when the choice is made, so that asking for remarks cannot change it.
void remark_on_choice(Search *search);

#endif
