// Frees the registers that values hold while they wait: makes a value again where it is needed, or
// brings a consumer up to its operands.
#ifndef SPILLWAY_PASSES_SINK_H
#define SPILLWAY_PASSES_SINK_H

#include "passes/pass.h"

typedef struct {
    unsigned copies_left; // of -spillway-sink-copy-limit
    Remarks *refusals;    // receives what stood in the way, if the budget is not met
    Pressure peak; // of the result, or of the input if there is none
} SinkState;

// Works until the function fits the budget or nothing helps. Returns the result, which shares
// nothing with the input, or NULL if there is none.
Function *sink(const PassContext *context, const Function *input, Pressure budget, SinkState *state);

#endif
