// Finds a place for every VGPR value within a limit, to hand to LLVM's allocator as hints.
//
// That allocator places values in one fixed order, in which those that cross blocks come first,
// and can need a third more registers than are ever live. It does take a hint that
// conflicts with nothing. Hints cannot make code wrong: it checks each one itself.
#ifndef SPILLWAY_PASSES_SEARCH_PACKING_H
#define SPILLWAY_PASSES_SEARCH_PACKING_H

#include "ir/ir.h"

// A callee, or the registers that a callable function must save, would restrict the places.
bool can_pack(const Function *function);

// Sets each Reg.hint if all fit. Returns how many registers the best attempt was short of that.
int pack_vgprs(Arena *scratch, Function *function, int limit);
// Where not all can fit, sets the hints of those that should. Left to itself, the allocator gives
// each short-lived value another register, and spills a long-lived one for each.
void pack_busiest_vgprs(Arena *scratch, Function *function, int limit);

#endif
