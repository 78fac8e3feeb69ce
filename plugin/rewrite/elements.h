// Follows an element of a vector back to the value that it was taken from.
#ifndef SPILLWAY_REWRITE_ELEMENTS_H
#define SPILLWAY_REWRITE_ELEMENTS_H

#include "rewrite/kernel.h"

typedef struct {
    LLVMValueRef whole;
    uint32_t offset; // in bytes, and a multiple of the element's size
} Element;

// For an extractelement: through shuffles, insertions and casts. `whole` is NULL for anything else.
Element trace_element(const Kernel *kernel, LLVMValueRef instr);
LLVMValueRef build_element(Kernel *kernel, Element element, LLVMTypeRef type);

#endif
