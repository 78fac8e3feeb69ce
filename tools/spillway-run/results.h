// Shows what a call did, and compares two calls.
#ifndef SPILLWAY_RUN_RESULTS_H
#define SPILLWAY_RUN_RESULTS_H

#include "call.h"

// "returned 7", "crashed (Segmentation fault)"
const char *describe_ending(Arena *arena, const Call *call, const Outcome *outcome);
// The call's own output, its result, and the buffers that the command line describes.
void print_outcome(Arena *arena, const Call *call, const Outcome *outcome);
// In words, or NULL if there is none.
const char *first_difference(Arena *arena, const Call *call, const Outcome *stock,
                             const Outcome *changed);

#endif
