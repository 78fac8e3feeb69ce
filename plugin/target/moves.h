// Instructions of the vector ALU that only move a word, or a zero.
#ifndef SPILLWAY_TARGET_MOVES_H
#define SPILLWAY_TARGET_MOVES_H

#include "ir/ir.h"

#define OPCODE_COPY "COPY"
#define OPCODE_MOVE_PAIR "V_MOV_B64_PSEUDO"

// A sum with 0, from one whole virtual VGPR to another.
bool adds_zero(const Function *function, const Instr *instr);
// These two write one word of a virtual VGPR.
bool clears_word(const Function *function, const Instr *instr);
bool copies_word(const Function *function, const Instr *instr);

// The other word of the aligned pair that `def` names one of, or 0. Processors that align their
// pairs can clear one in a single instruction.
Lanes partner_of(const Function *function, const Operand *def);
bool copies_partner(const Function *function, const Instr *instr);
// Clears the word that `old` writes and its partner, and takes over its origin.
Instr *new_pair_clearing(Arena *arena, const Function *function, const Instr *old);
bool clears_pair(const Instr *instr);

// Between two pieces of a live range that has been split. It has no origin.
Instr *new_split_copy(Arena *arena, uint32_t to, uint32_t from);
bool is_split_copy(const Function *function, const Instr *instr);

#endif
