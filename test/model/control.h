// Branches and loops, in the forms that LLVM's structurizer leaves.
#ifndef SPILLWAY_MODEL_CONTROL_H
#define SPILLWAY_MODEL_CONTROL_H

#include "builder.h"

#define NARROW ((Kind){INSTR_WALL | INSTR_TERMINATOR | INSTR_NARROWS_EXEC, UNIT_SALU})
#define OPAQUE ((Kind){INSTR_WALL, UNIT_SALU})
#define RESTORE ((Kind){INSTR_WALL | INSTR_RESTORES_EXEC, UNIT_SALU})

// Blocks are laid out as they are made, so a join often lies ahead of its arms, as in LLVM.
uint32_t new_block(Builder *builder);
void enter(Builder *builder, uint32_t block);
void branch(Builder *builder, const char *name, Operand condition, uint32_t target);
void jump(Builder *builder, uint32_t target);
void continue_in(Builder *builder, uint32_t block);
void branch_uniformly(Builder *builder, uint32_t target);

// Statements whose values stay inside. If `result` has lanes, they are defined at the end.
void add_arm(Builder *builder, Operand result);
Operand some_condition(Builder *builder);
// Ends the block. Returns the threads to switch on again: all, or just those that were left out.
Operand narrow(Builder *builder, Operand condition, bool keep_all, uint32_t arm, uint32_t join);
void restore(Builder *builder, Operand saved);

// A value for one path alone, which LLVM ends on the other. `derived` is made from it beforehand,
// and so tempts a pass to read it where it is gone.
Operand add_short_lived(Builder *builder);

void add_branching(Builder *builder); // in branches.c
void add_loop(Builder *builder);      // in loops.c
void add_statements(Builder *builder, uint32_t least, uint32_t most);
// Adds statements until the builder's budget is spent.
void add_program(Builder *builder);

#endif
