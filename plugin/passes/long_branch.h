// A branch that cannot reach its target becomes a long jump, which needs a free SGPR pair. That
// is known only after allocation, so this pass estimates it before and holds a pair free.
#ifndef SPILLWAY_PASSES_LONG_BRANCH_H
#define SPILLWAY_PASSES_LONG_BRANCH_H

#include "passes/pass.h"

typedef enum { JUMPS_UNKNOWN, JUMPS_NONE, JUMPS_SOME } JumpEvidence;

// Whether the estimate is too close to call, so that it is worth compiling the function on trial.
bool long_jumps_in_doubt(const PassContext *context, const Function *function);
// `evidence` is what such a trial showed. Returns whether it secured any pair.
bool secure_jump_pairs(const PassContext *context, Function *function, JumpEvidence evidence);

#endif
