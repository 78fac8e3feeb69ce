// Says what the search chose, what it turned down, and what more is on offer.
#ifndef SPILLWAY_SEARCH_REMARKS_H
#define SPILLWAY_SEARCH_REMARKS_H

#include "search/state.h"

// Runs when the choice is made, so that asking for remarks cannot change it.
void remark_on_search(Search *search);

#endif
