// Follows an element of a vector back to the value that it was taken from.
#ifndef SPILLWAY_REWRITE_ELEMENTS_H
#define SPILLWAY_REWRITE_ELEMENTS_H

#include "rewrite/kernel.h"

typedef struct {
    LLVMValueRef whole;
    uint32_t offset; // in bytes, and a multiple of the element's size
} Element;

// Those of a scalar itself.
uint32_t element_bytes(const Kernel *kernel, LLVMValueRef value);
// Follows so many bytes through shuffles, insertions, casts and shifts, as far as they stay
// together.
Element trace_part(const Kernel *kernel, Element part, uint32_t bytes);
// The same for the result of an extractelement. `whole` is NULL for anything else.
Element trace_element(const Kernel *kernel, LLVMValueRef instr);
LLVMValueRef build_element(Kernel *kernel, Element element, LLVMTypeRef type);

#endif
