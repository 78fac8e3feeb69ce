// The backward slice of a value: the instructions that rematerialize it at one place.
#ifndef SPILLWAY_PASSES_SINK_SLICE_H
#define SPILLWAY_PASSES_SINK_SLICE_H

#include "passes/sink/round.h"

enum { LONGEST_SLICE = 16, MOST_KEPT_SOURCES = 16 };

// A source that the slice reads instead of making it, and that is not live at the site yet.
typedef struct {
    Lanes lanes;
    uint32_t reg;
    uint32_t from; // where it ends now
} KeptSource;

// The steps run in their original order. They write the value's own register, which changes nothing
// for any other reader of it, and fresh ones for the rest.
typedef struct {
    uint32_t reg, site;
    uint32_t steps[LONGEST_SLICE], step_count; // positions
    KeptSource kept[MOST_KEPT_SOURCES];
    uint32_t kept_count;
    double cost;  // of the steps, once
    double price; // registers that the kept sources hold, each shared among all that need it
} Slice;

// Why the instruction can never be repeated, if so.
Refusal refusal_to_repeat(const Round *round, uint32_t at);
Refusal find_slice(Round *round, const Access *def, uint32_t site, Slice *slice);
// Whether a use of the step at `at` reads a value that the slice does not make.
bool is_read_from_outside(Round *round, const Slice *slice, const Operand *use, uint32_t at);
void sort_positions(uint32_t *positions, uint32_t count);
// Inserts the clones for slices that have the same register and site, each step once.
void emit_slices(Round *round, const Slice *slices, uint32_t count);

#endif
