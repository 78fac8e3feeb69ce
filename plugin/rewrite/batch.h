// Loads that are to be issued together, earlier in their chain or in the iteration before.
//
// Each is issued under exactly the condition under which the original runs, so no address is read
// that the original would not have read. Its address and that condition are computed again.
#ifndef SPILLWAY_REWRITE_BATCH_H
#define SPILLWAY_REWRITE_BATCH_H

#include "rewrite/chain.h"

typedef LIST(Step *) StepList;

struct Batch {
    Chain *chain;
    uint32_t at;         // the step that it goes ahead of
    LLVMValueRef before; // the instruction that it goes ahead of, once it is issued
    bool ahead; // it loads for the next iteration, and a copy ahead of the loop for the first
    StepList loads;
    // The loads, each behind what it needs and what can be neither repeated nor speculated:
    // freezes, guarded divisions and volatile private loads. These move too.
    StepList members;
    uint32_t words;
    bool needed; // a later batch uses what it loads

    // What other waves may write while the loads are early. Found on demand.
    bool searched, writes_known;
    ValueList concurrent_writes;
};

typedef LIST(Batch *) BatchList;

Batch *new_batch(Kernel *kernel, Chain *chain, uint32_t at, bool ahead);
// Returns NULL, or why the load must stay.
const char *add_to_batch(Kernel *kernel, Batch *batch, Step *load);
// Leaves its loads where they are.
void cancel_batch(Batch *batch);

// Edits the kernel. A batch comes behind those whose loads it uses.
void issue_batches(Kernel *kernel, const BatchList *batches);

// The value that a loop's header phi has when it is entered from `from`.
LLVMValueRef incoming_value(const Kernel *kernel, LLVMValueRef phi, const Node *from);

#endif
