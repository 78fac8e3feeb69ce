// The calls that LLVM's pass managers make into Spillway, by way of the bridge.
#ifndef SPILLWAY_CODEGEN_HOOKS_H
#define SPILLWAY_CODEGEN_HOOKS_H

#include "bridge/machine.h"

LLVM_C_EXTERN_C_BEGIN

// Spillway's state while one module is compiled, on one thread.
typedef struct Session Session;

// Returns false past the last option.
bool describe_option(unsigned index, const char **name, const char **value, const char **help);

// `command_line` has each option's value, or NULL where it is not given.
Session *session_begin(LLVMModuleRef module, const char *const *command_line);
void session_end(Session *session);

typedef enum {
    CHANGE_NONE,
    CHANGE_ADDED, // only keep-alives and jump pairs, so the allocator can be left LLVM's numbering
    CHANGE_ANY
} Change;

// Behind LLVM's scheduler. `alone` says that no code generator follows, as under -run-pass.
Change optimize_function(Session *session, MachineFn *function, MachineIndexes *indexes,
                         bool alone);
// Says why a function is left to LLVM.
void skip_function(Session *session, MachineFn *function, const char *reason);
bool secures_long_branches(Session *session, MachineFn *function);
// Behind each register allocator.
void observe_spills(Session *session, MachineFn *function);
// Behind branch relaxation.
void finish_function(Session *session, MachineFn *function);

// For opt, which has no code generator: compiles a copy for its remarks.
void compile_copy(LLVMModuleRef module);

LLVM_C_EXTERN_C_END

#endif
