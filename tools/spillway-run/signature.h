// A function's signature, read from the IR and prepared for libffi.
#ifndef SPILLWAY_RUN_SIGNATURE_H
#define SPILLWAY_RUN_SIGNATURE_H

#include "value.h"

#include <ffi.h>
#include <llvm-c/Types.h>

typedef struct {
    const char *name;
    Type result;
    Type *parameters;
    unsigned count;
    ffi_cif *interface;
} Signature;

// Ends the tool if the module has no such function, or if libffi cannot call it.
Signature read_signature(Arena *arena, LLVMModuleRef module, const char *name);

#endif
