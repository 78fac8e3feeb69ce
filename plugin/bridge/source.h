// What LLVM knows of the source's names.
#ifndef SPILLWAY_BRIDGE_SOURCE_H
#define SPILLWAY_BRIDGE_SOURCE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// Without parameters, and if `bare` with "<...>" for template arguments. For LLVMDisposeMessage.
char *bridge_demangled_name(LLVMValueRef function, bool bare);

// The variable that debug info places in an alloca, with the place of its declaration; or NULL.
const char *bridge_alloca_variable(LLVMValueRef alloca, size_t *length, LLVMMetadataRef *location);

LLVM_C_EXTERN_C_END

#endif
