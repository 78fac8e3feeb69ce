// Removes repeatable instructions whose results nothing reads.
#ifndef SPILLWAY_PASSES_DEAD_CODE_H
#define SPILLWAY_PASSES_DEAD_CODE_H

#include "analysis/cfg.h"

// Leaves the function with its liveness remembered.
void remove_dead_code(Arena *scratch, Function *function, const Cfg *cfg);

#endif
