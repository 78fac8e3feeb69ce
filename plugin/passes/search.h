// Picks the version of a function to keep: the best one that does no harm.
#ifndef SPILLWAY_PASSES_SEARCH_H
#define SPILLWAY_PASSES_SEARCH_H

#include "passes/search/choice.h"

Choice choose_version(const Pipeline *pipeline, const PassContext *context, const Function *input,
                      Evidence evidence);

#endif
