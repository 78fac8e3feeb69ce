// Reads a module that can run on this machine.
#ifndef SPILLWAY_RUN_MODULE_H
#define SPILLWAY_RUN_MODULE_H

#include "ir/arena.h"

#include <llvm-c/Types.h>

// Takes bitcode or text, into a context of its own. Ends the tool if there is anything wrong.
LLVMModuleRef load_module(Arena *arena, const char *path);

#endif
