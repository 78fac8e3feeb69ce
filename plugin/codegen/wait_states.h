// The hardware needs idle slots between some pairs of instructions. LLVM adds them, but not where
// one of the two is inline asm: such code works only for as long as the order keeps them apart.
#ifndef SPILLWAY_CODEGEN_WAIT_STATES_H
#define SPILLWAY_CODEGEN_WAIT_STATES_H

#include "codegen/session.h"

// For finished code whose order is ours. Returns whether it added anything.
bool add_wait_states_for_asm(Session *session, const Target *target, MachineFn *function);

#endif
