// LLVM fuses a product into a sum only within one block, and that changes the last bits. A rewrite
// that moved a block's boundary between the two would give other results than LLVM's own code.
#ifndef SPILLWAY_REWRITE_FUSION_H
#define SPILLWAY_REWRITE_FUSION_H

#include "rewrite/kernel.h"

// A weighted count of the products that LLVM can fuse, callees included. A rewrite must keep it.
uint64_t count_fusions(const Kernel *kernel);

// A product, perhaps negated, extended or among the elements of a vector.
bool is_product(const Kernel *kernel, LLVMValueRef value);

// For a block that is about to be split ahead of `split`. Moves the products that are not `fixed`
// down to their sums, and returns the first of them, where it is to be split instead.
LLVMValueRef keep_products_with_sums(Kernel *kernel, LLVMValueRef split, const PointerMap *fixed);

// Whether a second copy of the instruction might round differently.
bool may_round_differently(LLVMValueRef instr);

#endif
