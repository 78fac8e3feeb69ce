// What the bridge needs of whoever links it: the calls that LLVM's pass managers make.
#ifndef SPILLWAY_BRIDGE_HOOKS_H
#define SPILLWAY_BRIDGE_HOOKS_H

#include "bridge/finished.h"
#include "bridge/machine.h"
#include "bridge/stages.h"

#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

// Spillway's state while one module is compiled, on one thread.
typedef struct Session Session;

// Returns false past the last option.
bool describe_option(unsigned index, const char **name, const char **value, const char **help);

// `command_line` has each option's value, or NULL where it is not given. `machine` may be NULL.
Session *session_begin(LLVMModuleRef module, LLVMTargetMachineRef machine,
                       const char *const *command_line);
void session_end(Session *session);

// Ahead of the code generator's own passes on LLVM IR. Returns whether it changed the module.
bool prepare_module(Session *session, LLVMModuleRef module, LLVMTargetMachineRef machine);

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
// Returns whether it changed the function.
bool reach_stage(Session *session, LateStage stage, MachineFn *function);
// NULL unless the kernel has been skipped for such code.
FinishedCode *finished_code_of(Session *session, LLVMValueRef function);
// Clears, in LLVM's mask for the function's callers, the registers that they are not to rely on.
void restrict_preserved(Session *session, MachineFn *function, uint32_t *mask);

// The optimizer has run with the plugin loaded, and its result is written out as bitcode.
void warn_of_late_codegen(LLVMModuleRef module);
// For opt, which has no code generator: compiles a copy for its remarks.
void compile_copy(LLVMModuleRef module);

LLVM_C_EXTERN_C_END

#endif
