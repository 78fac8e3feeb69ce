// Between LLVM's `undef` marks and the effective lanes on which the passes work.
//
// An `undef` on a partial definition says that it is the first of its register's parts, which
// stops being true when instructions move. So the marks are turned into lane masks before the
// passes, and derived again behind them.
#ifndef SPILLWAY_ANALYSIS_LANES_H
#define SPILLWAY_ANALYSIS_LANES_H

#include "ir/ir.h"

// `scratch` must not be the function's own arena.
void find_effective_lanes(Arena *scratch, Function *function);
void refresh_undef_marks(Arena *scratch, Function *function);

#endif
