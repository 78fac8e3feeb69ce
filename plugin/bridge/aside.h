// Compiles a copy of one kernel from LLVM IR, on the side.
#ifndef SPILLWAY_BRIDGE_ASIDE_H
#define SPILLWAY_BRIDGE_ASIDE_H

#include "bridge/hooks.h"

LLVM_C_EXTERN_C_BEGIN

// A module with the kernel and all that it refers to, under the same names. Of debug info it
// has only the source lines.
LLVMModuleRef bridge_copy_kernel(LLVMValueRef kernel, LLVMValueRef *copy);

// Runs a pipeline as opt's -passes would, unseen by the user. Returns false if that failed.
bool bridge_optimize_aside(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes);

typedef enum { ASIDE_FAILED, ASIDE_WARNED, ASIDE_QUIET } AsideResult;

// Runs the code generator with the caller's session, and emits nothing. Nothing that LLVM says
// reaches the user.
AsideResult bridge_compile_aside(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                 Session *session);

LLVM_C_EXTERN_C_END

#endif
