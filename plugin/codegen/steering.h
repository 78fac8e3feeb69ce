// LLVM's later passes take orders only through function attributes. These are set for as long as
// the module is being compiled, and then put back.
#ifndef SPILLWAY_CODEGEN_STEERING_H
#define SPILLWAY_CODEGEN_STEERING_H

#include "search/evaluator.h"

#include <llvm-c/Core.h>

enum { MOST_STEERED = 5 };

typedef struct {
    LLVMValueRef function;
    unsigned count;
    const char *keys[MOST_STEERED];
    LLVMAttributeRef before[MOST_STEERED]; // NULL where there was none
    bool skipping;
} Steering;

Steering steer(LLVMValueRef function, const Function *lowered, const Target *target,
               const Orders *orders);
// While `skip` holds, LLVM's optional passes leave the function alone.
void skip_optional_passes(Steering *steering, bool skip);
void stop_steering(Steering *steering);

#endif
