// How the search learns what LLVM makes of a version. The plugin compiles a copy on trial, and a
// test may answer from a script.
#ifndef SPILLWAY_SEARCH_EVALUATOR_H
#define SPILLWAY_SEARCH_EVALUATOR_H

#include "cost/figures.h"

// To LLVM's later passes. All zero: none.
typedef struct {
    bool own_clauses; // its clause pass stands down
    bool own_order;   // and its scheduler behind the allocator
    // Caps on the allocator.
    uint32_t vgprs; // with the AGPRs, where both share a file
    uint32_t agprs, sgprs;
    uint32_t min_waves; // in place of the least that waves-per-eu asks for
} Orders;

typedef struct {
    const Function *function; // NULL: the function as LLVM had it
    Orders orders;
} Trial;

typedef struct {
    // `figures` hold the estimate, and are to hold the result. Returns false if LLVM could not
    // finish. NULL where no code generator follows: estimates then decide.
    bool (*evaluate)(void *context, const Trial *trial, Figures *figures);
    void *context;
} Evaluator;

#endif
