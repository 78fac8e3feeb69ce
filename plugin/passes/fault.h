// For tests: damages a function as a faulty pass might, to show that the checker objects and that
// the function is put back.
#ifndef SPILLWAY_PASSES_FAULT_H
#define SPILLWAY_PASSES_FAULT_H

#include "ir/ir.h"
#include "passes/options.h"

// At the first place that allows it.
void plant_fault(Function *function, Fault fault);

#endif
