// Rewrites of LLVM IR, ahead of the code generator's own passes.
#ifndef SPILLWAY_REWRITE_REWRITE_H
#define SPILLWAY_REWRITE_REWRITE_H

#include "bridge/hooks.h"

// Returns whether it changed the module.
static inline bool rewrite_module(Session *session, LLVMModuleRef module) {
    (void)session;
    (void)module;
    return false;
}

#endif
