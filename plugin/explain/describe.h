// What the analyses find in a function, as text for tests and for the curious.
#ifndef SPILLWAY_EXPLAIN_DESCRIBE_H
#define SPILLWAY_EXPLAIN_DESCRIBE_H

#include "ir/ir.h"

char *describe_analyses(Arena *arena, const Function *input);

#endif
