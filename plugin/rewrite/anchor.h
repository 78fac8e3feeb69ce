// Keeps LLVM's passes from moving a value out of the block where a rewrite needs it.
#ifndef SPILLWAY_REWRITE_ANCHOR_H
#define SPILLWAY_REWRITE_ANCHOR_H

#include "rewrite/kernel.h"

// The bits of `value` as an integer, from a call that no pass moves or removes and that becomes no
// instruction.
LLVMValueRef build_anchor(Kernel *kernel, LLVMValueRef value);
// The same, and LLVM's passes take the result to differ between lanes.
LLVMValueRef build_divergent_anchor(Kernel *kernel, LLVMValueRef value);

// Empty asm statements that need the values in VGPRs here, and so wait for their loads.
void build_use(Kernel *kernel, const ValueList *values);

// For a block that is about to be split ahead of `split`. LLVM would sink arithmetic to the part
// that uses it, but not the LDS loads that feed it, whose results would all wait in registers.
void anchor_consumers(Kernel *kernel, LLVMValueRef split);

#endif
