// Frees the registers that values hold while they wait: makes a value again where it is needed, or
// brings a consumer up to its operands.
#ifndef SPILLWAY_PASSES_SINK_H
#define SPILLWAY_PASSES_SINK_H

#include "passes/pass.h"

// Values that moved alike, for a remark.
typedef struct {
    const SourceLoc *loc;
    const char *opcode;
    enum { MOVE_SUNK, MOVE_HOISTED, MOVE_PRODUCT, MOVE_SELECTED } kind;
    RegFile file;
    int stage, depth;
    int values, places, chain, freed;
    double cost;
} SinkMove;

typedef LIST(SinkMove) SinkMoves;

// What carries over when sink goes on with its own result, for a tighter budget.
typedef struct {
    unsigned copies_left; // of -spillway-sink-copy-limit
    double most_cost;     // for one register, in slots for each run of the function; 0 for any
    double dearest;       // such cost so far
    bool started;         // it has changed the function
    SinkMoves moves;      // only if remarks are asked for; never changed in place
} SinkState;

// Works until the function fits the budget or nothing helps. Returns the result, which shares
// the unchanged instructions with the input, or NULL if there is none. `peak` is set either way.
// The context's remarks receive what stood in the way, if the budget is not met.
Function *sink(const PassContext *context, const Function *input, Pressure budget, SinkState *state,
               Pressure *peak);

void remark_on_moves(Remarks *remarks, SinkMoves moves);

#endif
