// Constant trip counts, found on LLVM IR before the code generator hides them.
#ifndef SPILLWAY_BRIDGE_LOOPS_H
#define SPILLWAY_BRIDGE_LOOPS_H

#include "bridge/machine.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct TripCounts TripCounts;

typedef struct {
    LLVMBasicBlockRef header; // NULL if the block was made from no header of a loop
    unsigned exact, most;     // 0 if unknown
    LLVMMetadataRef start;    // its place in the source, or NULL
} LoopTrips;

// They follow their blocks through LLVM's passes.
TripCounts *bridge_count_trips(LLVMModuleRef module);
void bridge_free_trip_counts(TripCounts *counts);
LoopTrips bridge_trips_of(const TripCounts *counts, MachineBlock *block);

LLVM_C_EXTERN_C_END

#endif
