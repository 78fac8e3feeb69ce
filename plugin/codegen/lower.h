// From LLVM's machine function to Spillway's IR.
#ifndef SPILLWAY_CODEGEN_LOWER_H
#define SPILLWAY_CODEGEN_LOWER_H

#include "codegen/opcode_cache.h"

typedef struct {
    Function *function;  // NULL if it cannot be lowered
    const char *refusal; // why not
    // LLVM's n-th virtual register has the number physical_count + n.
    uint32_t physical_count;
    IdList physical_parts; // for each physical register, one of LLVM's that is part of it
    LIST(LLVMValueRef) callees;
} Lowered;

typedef struct {
    Arena *arena;
    OpcodeCache *opcodes;
    const Facts *facts;
    const Target *target;
    // An earlier form of the same function, whose physical registers keep their numbers; or NULL.
    // Only what the checker reads is lowered then.
    const Lowered *earlier;
    bool with_sources; // source locations and the names of variables
} LowerRequest;

Lowered lower_function(MachineFn *source, const LowerRequest *request);

// The blocks and edges alone. `numbers` receives the IR's number for each of LLVM's.
Function *lower_graph(Arena *arena, MachineFn *source, uint32_t **numbers);

#define foreach_machine_block(block, function)                                                     \
    for (MachineBlock *block = NULL; ((block) = bridge_next_block(function, block));)
#define foreach_machine_instr(instr, block)                                                        \
    for (MachineInst *instr = NULL; ((instr) = bridge_next_instr(block, instr));)

#endif
