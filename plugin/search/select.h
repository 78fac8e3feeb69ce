// Which candidate is worth the next trial.
#ifndef SPILLWAY_SEARCH_SELECT_H
#define SPILLWAY_SEARCH_SELECT_H

#include "search/state.h"

Verdict expected_verdict(const Search *search, const Candidate *candidate, const Figures *stock);

// Of those that have not been evaluated: the one with the best merit to expect against `stock`, at
// whatever state it has reached. NULL if none promises enough.
Candidate *most_promising(const Search *search, const Figures *stock, double *promise);

// Whether the figures do no harm, whatever LLVM makes of its own code.
bool beats_best_case(const Search *search, Figures figures, bool estimated);
// Whether LLVM will give an assigned candidate its tier, and no spill, even without a cap.
bool is_sure_to_fit(const Search *search, const Candidate *candidate);

#endif
