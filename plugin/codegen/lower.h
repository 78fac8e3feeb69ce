// From LLVM's machine function to Spillway's IR.
#ifndef SPILLWAY_CODEGEN_LOWER_H
#define SPILLWAY_CODEGEN_LOWER_H

#include "codegen/graph.h"
#include "codegen/session.h"

typedef struct {
    Function *function;  // NULL if it cannot be lowered
    const char *refusal; // why not
    // LLVM's n-th virtual register has the number physical_count + n.
    uint32_t physical_count;
    IdList physical_parts; // for each physical register, one of LLVM's that is part of it
    LIST(LLVMValueRef) callees;
} Lowered;

typedef struct {
    Arena *arena;
    Session *session;
    const Facts *facts;
    const Target *target;
    // An earlier form of the same function, whose physical registers keep their numbers; or NULL.
    // Only what the checker reads is lowered then.
    const Lowered *earlier;
    bool with_sources; // source locations and the names of variables
} LowerRequest;

Lowered lower_function(MachineFn *source, const LowerRequest *request);

#endif
