// What the other waves of a work-group can do while one wave passes a barrier.
//
// A barrier pairs with whichever barrier the other waves come to, so a wave may be anywhere in the
// kernel unless all are known to have passed the same number. A block is *in step* if that is
// known, and if either all waves run it or none does.
#ifndef SPILLWAY_REWRITE_BARRIERS_H
#define SPILLWAY_REWRITE_BARRIERS_H

#include "rewrite/kernel.h"

bool is_in_step(Kernel *kernel, const Node *node);

// Collects the writes that any wave may make between the last full barrier and `instr`. Returns
// false if they are too many, or if a wave may also synchronise with others there.
bool writes_since_barrier(Kernel *kernel, LLVMValueRef instr, ValueList *writes);

#endif
