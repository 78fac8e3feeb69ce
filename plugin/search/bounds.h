// What LLVM's allocator may make of a peak, at best and at worst.
#ifndef SPILLWAY_SEARCH_BOUNDS_H
#define SPILLWAY_SEARCH_BOUNDS_H

#include "passes/pass.h"

Pressure least_needed(const PassContext *context, const Function *function, Pressure peak);
// By a careless allocation.
Pressure most_needed(const Function *function, Pressure peak);
// The reverse: the most that may be live if even that is to fit the budget.
Pressure safe_pressure(const Function *function, Pressure budget);

#endif
