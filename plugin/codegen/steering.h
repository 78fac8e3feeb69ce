// LLVM's allocator and its clause pass take orders only through function attributes. These are set
// for as long as the function is being compiled, and then put back.
#ifndef SPILLWAY_CODEGEN_STEERING_H
#define SPILLWAY_CODEGEN_STEERING_H

#include "passes/trial.h"
#include "target/target.h"

#include <llvm-c/Core.h>

enum { MOST_STEERED = 4 };

typedef struct {
    LLVMValueRef function;
    unsigned count;
    const char *keys[MOST_STEERED];
    LLVMAttributeRef before[MOST_STEERED]; // NULL where there was none
} Steering;

Steering steer(LLVMValueRef function, const Function *lowered, const Target *target,
               bool own_clauses, RegisterCap cap);
void stop_steering(Steering *steering);

#endif
