// Which candidates are made: one for each tier in reach, and variants of those that fall short.
#ifndef SPILLWAY_SEARCH_GENERATE_H
#define SPILLWAY_SEARCH_GENERATE_H

#include "search/state.h"

// Lets candidates use registers that LLVM is kept from for nothing.
void lift_caps(Search *search);

// For as long as the budget can be met, and at a cost that could pay. At LLVM's own tier a
// candidate that does not fit may still lessen spills.
void generate_tiers(Search *search, int first, int last);
// Those that were left out for their cost.
void generate_costly_tiers(Search *search);

// The candidate lacked VGPRs: adds one with that much more margin, if there is one.
void generate_roomier(Search *search, Candidate *tight, int lacking);
// The scheduled candidate may stall for want of registers: adds one in which sink frees more than
// the budget asks, and returns whether it did.
bool generate_with_slack(Search *search, Candidate *full);
// LLVM's order, with Spillway's clauses. With `safe`, these leave room for any allocation.
Candidate *generate_clauses_only(Search *search, bool safe);
// For -spillway-max-regs.
Candidate *generate_forced(Search *search);

#endif
