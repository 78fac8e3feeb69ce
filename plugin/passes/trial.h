// What the pipeline can ask of a host that is able to finish a compilation on the side.
#ifndef SPILLWAY_PASSES_TRIAL_H
#define SPILLWAY_PASSES_TRIAL_H

#include "ir/ir.h"

// Limits on the allocator beyond those that the function has already. All zero: none.
typedef struct {
    uint32_t vgprs; // with the AGPRs, where both share a file
    uint32_t agprs;
    uint32_t sgprs;
} RegisterCap;

// Read off the code that LLVM made.
typedef struct {
    int waves;
    int regs[FILE_COUNT];
    int vgpr_spills, sgpr_spills;
    int broken_clauses;
    int long_jumps;
    double cycles;       // modelled, with every ALU instruction at full rate
    double rated_cycles; // modelled, with slow instructions at their own rate
} Figures;

typedef struct {
    const Function *function; // NULL: the function as LLVM had it
    bool own_clauses;
    RegisterCap cap;
} Trial;

// Returns false if LLVM could not finish.
typedef bool (*TrialCompiler)(void *context, const Trial *trial, Figures *figures);

#endif
