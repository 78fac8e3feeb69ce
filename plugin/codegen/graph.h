// The blocks and edges of a machine function, and how often each block runs.
#ifndef SPILLWAY_CODEGEN_GRAPH_H
#define SPILLWAY_CODEGEN_GRAPH_H

#include "analysis/cfg.h"
#include "bridge/loops.h"

// `numbers` receives the IR's number for each of LLVM's.
Function *lower_graph(Arena *arena, MachineFn *source, uint32_t **numbers);
// Sets LLVM's frequencies, and the trip counts if there are `counts`.
void lower_weights(Function *graph, const Cfg *cfg, MachineFn *source, const TripCounts *counts);

#define foreach_machine_block(block, function)                                                     \
    for (MachineBlock *block = NULL; ((block) = bridge_next_block(function, block));)
#define foreach_machine_instr(instr, block)                                                        \
    for (MachineInst *instr = NULL; ((instr) = bridge_next_instr(block, instr));)

#endif
