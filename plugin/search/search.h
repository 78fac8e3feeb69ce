// Generates candidates for a function, evaluates the promising ones, and selects one.
#ifndef SPILLWAY_SEARCH_SEARCH_H
#define SPILLWAY_SEARCH_SEARCH_H

#include "search/state.h"

// Leaves its choice in `search->best`.
void run_search(Search *search, const Host *host, const PassContext *context,
                const Function *input);
void end_search(Search *search);

// Makes the candidate's figures those of a trial, if it can have one. Returns whether they are.
bool measure_candidate(const Search *search, Candidate *candidate);

#endif
