// Removes the branches that have lost their reason when the loads that they guarded have moved.
#ifndef SPILLWAY_REWRITE_FLATTEN_H
#define SPILLWAY_REWRITE_FLATTEN_H

#include "rewrite/kernel.h"

typedef struct {
    LLVMValueRef instr;
    bool divergent;
} Branch;

typedef struct {
    LIST(Branch) list;
    PointerMap listed;
} Branches;

// Before any block is split. Notes the branch to `arm`, if that is an arm of a plain if or if/else.
// Where both arms end in a store, one store at the join takes their place.
void prepare_to_flatten(Kernel *kernel, Branches *branches, const Node *arm);

// Turns each branch into selects if its arms are empty, or cheap and taken lane by lane.
void flatten_branches(Kernel *kernel, const Branches *branches);

#endif
