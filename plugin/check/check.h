// The proof that a changed function computes what the original did.
#ifndef SPILLWAY_CHECK_CHECK_H
#define SPILLWAY_CHECK_CHECK_H

#include "ir/ir.h"

// Returns an objection in words, or NULL if the proof holds. Each instruction of `before` is its
// own origin. Physical registers have the same numbers in both; virtual ones need not. Nothing that
// the passes derive (`effective`, `displaced`, a register's origin) is trusted.
const char *check_function(Arena *arena, const Function *before, const Function *after);

#endif
