// The final code of a trial, to be emitted in place of compiling the same kernel once more.
#ifndef SPILLWAY_BRIDGE_FINISHED_H
#define SPILLWAY_BRIDGE_FINISHED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct FinishedCode FinishedCode;

// Whether the user asks to see what LLVM's passes do, so that they must run on the kernel itself.
bool bridge_is_observed(LLVMContextRef context);
// Trials leave out the debug records of variables and labels.
bool bridge_has_debug_records(LLVMValueRef function);

// For the code of a copy from bridge_copy_kernel, which refers to that module.
void bridge_own_module(FinishedCode *code);
// Whether a function that is called uses LDS, so that LLVM lays that out for the module as a whole.
bool bridge_callees_use_lds(LLVMModuleRef module);
// Whether such code is also that of the kernel in its own module, given that it makes no calls.
bool bridge_fits_module(const FinishedCode *code, LLVMValueRef kernel);

// From now on LLVM's passes leave the kernel out, up to where finished_code_of must give `code`.
void bridge_skip_until_emitted(FinishedCode *code, LLVMValueRef kernel);
// Puts back the kernel's attributes. `code` may be NULL.
void bridge_free_code(FinishedCode *code);

LLVM_C_EXTERN_C_END

#endif
