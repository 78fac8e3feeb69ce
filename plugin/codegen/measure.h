// Reads figures off the code that LLVM has made.
#ifndef SPILLWAY_CODEGEN_MEASURE_H
#define SPILLWAY_CODEGEN_MEASURE_H

#include "passes/trial.h"
#include "codegen/opcode_cache.h"

// Spills are instructions of their own only until LLVM lowers them, first the scalar and later the
// vector ones. So this is called behind each allocator, and keeps the highest counts.
void count_spills(MachineFn *function, OpcodeCache *opcodes, Figures *figures);

// The SGPRs that finished code gets on top of its own. Target.extra_sgprs is only the usual number.
int count_extra_sgprs(MachineFn *function, const Target *target);

// All other figures, behind branch relaxation.
void measure_code(MachineFn *function, OpcodeCache *opcodes, const Target *target,
                  Figures *figures);

#endif
