// Brings every branch of finished code within reach, ahead of LLVM's branch relaxation, which then
// finds nothing to do. LLVM's own long jump may race with a load into its pair, overwrites scc, and
// without a free pair writes to scratch that may not exist.
#ifndef SPILLWAY_CODEGEN_FAR_BRANCHES_H
#define SPILLWAY_CODEGEN_FAR_BRANCHES_H

#include "codegen/session.h"

// Returns whether it changed anything.
bool relax_far_branches(Session *session, Record *record, MachineFn *function);

#endif
