// What the files of the lowering share.
#ifndef SPILLWAY_CODEGEN_LOWERING_H
#define SPILLWAY_CODEGEN_LOWERING_H

#include "analysis/liveness.h"
#include "codegen/lower.h"

// Physical registers come first in the IR, but how many there are is known only at the end. Until
// then an operand names a virtual register as LLVM does.
typedef struct {
    LIST(LiveReg) parts;
    bool reserved, pins; // `pins`: an instruction that names it stays where it is
} Physical;

typedef struct {
    Instr *instr;
    MachineInst *source;
    unsigned mask; // the operand that says what it clobbers
} Call;

typedef struct {
    MachineFn *source;
    const LowerRequest *request;
    Arena *arena, scratch;
    const Isa *isa;
    bool pixel_shader;
    bool counts_loads; // the author waits for all but some number of them
    Lowered result;
    uint32_t *block_numbers;
    Physical **physicals;  // by LLVM's number
    Reg *virtuals;         // by LLVM's index; no lanes until first named
    uint32_t *exec_copies; // by LLVM's index: the value of `exec_turn` for which it holds exec
    uint32_t exec_turn;
    uint32_t masked_reg, masked_turn; // the result of the last AND with exec, and its turn
    LIST(Operand) operands;
    LIST(Immediate) immediates;
    LIST(Call) calls;
    LIST(Instr *) waits;
    PointerMap bases; // the number of each pointer that is the base of an Address
} Lowering;

// Sets result.refusal where it cannot.
Instr *lower_instr(Lowering *lowering, Block *block, MachineInst *source);

// Sets the instruction's flags for memory, the parts that it touches, and its address.
void lower_memory_effect(Lowering *lowering, MachineInst *source, const MachineInstInfo *info,
                         Instr *instr);
// Keeps each vector load between the same two waits, even if its memory never changes.
void pin_vector_loads(Function *function);

const Physical *lower_physical(Lowering *lowering, unsigned reg);
Reg *lower_virtual(Lowering *lowering, unsigned reg);

#endif
