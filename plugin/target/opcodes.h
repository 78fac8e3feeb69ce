// What Spillway knows of AMDGPU's opcodes, register names and address spaces.
#ifndef SPILLWAY_TARGET_OPCODES_H
#define SPILLWAY_TARGET_OPCODES_H

#include "target/isa.h"

// Its result follows from its operands and the mode register. Takes mnemonics in capitals too.
bool is_arithmetic(const char *name);
bool is_transcendental(const char *name);
// How many floating-point sums it makes that are fused with no product.
int unfused_sums(const char *name);

// Whether it reads as zero and drops what is written to it, such as a carry that nobody needs.
bool is_null_reg(const char *name);
// The number of a physical register in its file.
unsigned physical_place(const Reg *reg);

// The part that stands for the order among volatile asm statements, and for no memory.
#define ASM_ORDER ((MemoryParts)1 << 31)

// `object` numbers a pointer that nothing else aliases; NO_ID for any other.
MemoryParts memory_parts(unsigned address_space, uint32_t object);
bool may_be_constant(unsigned address_space);
bool is_constant_space(unsigned address_space);
// Whether equal pointers mean equal addresses. A buffer's pointer leaves out the offset.
bool has_plain_addresses(unsigned address_space);
bool is_lds_space(unsigned address_space);
bool is_scratch_space(unsigned address_space);

// sched_group_barrier and iglp_opt do. A plain sched_barrier only forbids moves.
bool prescribes_order(const Instr *instr);

#endif
