// Control-equivalent blocks, each of which runs exactly when the others do, with the regions
// between them, flattened into one list of steps. Loads move along a chain.
#ifndef SPILLWAY_REWRITE_CHAIN_H
#define SPILLWAY_REWRITE_CHAIN_H

#include "rewrite/effects.h"

typedef enum {
    PLACE_CHAIN,   // it always runs
    PLACE_GUARDED, // in a small region without loops, whose conditions can be computed elsewhere
    PLACE_NESTED   // in any other region
} Place;

typedef struct Batch Batch;

typedef struct {
    LLVMValueRef instr;
    Node *node;
    Place place;
    Effect effect;
    uint32_t anchor; // the last step up to this one that always runs
    double work;     // of the steps ahead of this one

    // For a load that takes the vector memory path, and not for one that the scalar unit makes.
    bool is_load;
    Read read;
    uint32_t first_use; // the step that waits for it, or the number of steps

    Batch *batch;       // that moves it
    LLVMValueRef early; // its value, once it has moved
    LLVMValueRef fill;  // what `early` is where its guard fails; NULL for anything
    uint32_t visited[2];
} Step;

typedef struct {
    LIST(Step) steps;
    PointerMap step_of;
    IdList loads;   // that can move: none is nested
    IdList effects; // the steps that have one
    Node *head;
    uint32_t start; // the first step behind the head's phis and allocas
    // Set if the chain is a loop's whole body, with one way in and one way out.
    Node *latch;
    uint32_t visits;
} Chain;

typedef LIST(Chain *) ChainList;

// Those that have loads. Each block's loads are in one chain only.
ChainList find_chains(Kernel *kernel, bool loops_only);

// NULL for a value from outside the chain.
Step *step_of(const Chain *chain, LLVMValueRef value);

static inline uint32_t index_of(const Chain *chain, const Step *step) {
    return (uint32_t)(step - chain->steps.items);
}

// The work from one step up to another, which may be the end.
double work_between(const Chain *chain, uint32_t from, uint32_t to);

#endif
