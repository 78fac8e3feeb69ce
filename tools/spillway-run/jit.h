// Compiles a module into this process with LLJIT.
#ifndef SPILLWAY_RUN_JIT_H
#define SPILLWAY_RUN_JIT_H

#include "passes/options.h"

#include <llvm-c/Types.h>

typedef struct {
    const char *options; // for the plugin
    bool count_changes;
} JitSettings;

typedef struct {
    unsigned changed[PASS_COUNT]; // functions, if the settings ask for the count
    unsigned warnings;            // of Spillway's, such as the checker's objections
} Compilation;

typedef void (*Code)(void);

// Uses up the module and its context. Ends the process after an error.
Code compile_function(Arena *arena, LLVMModuleRef module, const char *name,
                      const JitSettings *settings, Compilation *compilation);

#endif
