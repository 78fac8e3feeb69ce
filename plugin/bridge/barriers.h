// LLVM's machine sinking moves a load past a fence or a barrier of its own block, unless a store
// follows too (llvm-project issue 181708). Whether it does hangs on the shape of the blocks, so
// code that is right under the user's compiler could go wrong once Spillway has reshaped it.
#ifndef SPILLWAY_BRIDGE_BARRIERS_H
#define SPILLWAY_BRIDGE_BARRIERS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
namespace llvm {
class TargetPassConfig;
}

void addBarrierPasses(llvm::TargetPassConfig &config);

extern "C" {
#endif

// In this function, and in copies of it, loads then stay ahead of their barriers.
void bridge_hold_loads_at_barriers(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
