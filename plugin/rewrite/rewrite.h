// Rewrites of LLVM IR, ahead of the code generator's own passes.
#ifndef SPILLWAY_REWRITE_REWRITE_H
#define SPILLWAY_REWRITE_REWRITE_H

#include "bridge/hooks.h"

// Returns whether it changed the module.
bool rewrite_module(Session *session, LLVMModuleRef module);

#endif
