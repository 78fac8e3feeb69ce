// All that Spillway knows of particular opcodes, register names and address spaces.
#ifndef SPILLWAY_TARGET_OPCODES_H
#define SPILLWAY_TARGET_OPCODES_H

#include "target/target.h"

typedef enum {
    ROLE_NONE,
    ROLE_MASKING_AND, // of two scalars; with exec as one, only active bits of the other matter
    ROLE_SCALAR_SPILL,
    ROLE_VECTOR_SPILL,
    ROLE_WAIT,
    ROLE_NOP,
    ROLE_HINT, // takes no issue slot
    ROLE_JUMP, // to an address in registers
} Role;

typedef struct {
    Unit unit;
    uint32_t flags;         // INSTR_ flags that it always has
    uint32_t exec_flags;    // and those that it has if it writes exec
    bool takes_derivatives; // in a pixel shader, LLVM runs what feeds it for whole quads
    bool leads_pair;        // can be the first of two that issue together, where wave32 has that
    bool pure;              // repeatable, unless LLVM or its operands say otherwise
    int mask_operand;       // the explicit operand with a bit for each thread, or -1
    bool masks_by_vcc;      // an implicit use of vcc is such an operand
    Role role;
    int spill_words;
} Opcode;

// `target_flags` are LLVM's TSFlags.
Opcode classify_opcode(const char *name, uint64_t target_flags);

// Issue slots of a vector ALU instruction, from its latency in LLVM's model.
int issue_slots(const Target *target, int latency);

// The hardware counts loads in flight, and a wait names the count to get down to.
typedef enum { COUNTER_VMEM, COUNTER_LDS, COUNTER_SMEM, COUNTER_COUNT } Counter;
Counter counter_of(const Target *target, Unit unit);
// Fills in each counter's limit, or -1.
void decode_wait(const Target *target, const char *name, uint64_t value, int *limits);

// The instructions with which sink replaces copies that merge at a join. Their immediates are 0,
// but for the -1 of a full mask. None has an origin yet.
bool is_selectable_copy(const Function *function, const Instr *instr);
uint32_t add_select_mask(Function *function);
Instr *new_mask_setting(Function *function, uint32_t mask, bool full);
// Of one word of the copies' result: from the source of `if_full`, or else of `if_empty`.
Instr *new_select(Function *function, const Instr *if_empty, const Instr *if_full, uint32_t mask,
                  int word);
bool is_select(const Instr *instr);
bool sets_full_mask(const Instr *setting);

// The file and the alignment of a class of virtual registers.
Reg classify_reg_class(bool amdgpu, const char *name, Lanes lanes);

// LLVM names a physical register's smallest parts, such as VCC_HI_LO16. The IR has one register for
// all those whose names agree in the first `length` characters.
typedef struct {
    Reg whole; // without its name
    size_t length;
    Lanes lanes;
} PhysicalPart;

PhysicalPart classify_physical_part(bool amdgpu, const char *name);
// Whether it reads as zero and drops what is written to it, such as a carry that nobody needs.
bool is_null_reg(const char *name);
// Whether the scheduler may move an instruction that names it.
bool may_move_around(bool amdgpu, const char *name, bool reserved);

// `object` numbers a pointer that nothing else aliases; NO_ID for any other.
MemoryParts memory_parts(unsigned address_space, uint32_t object);
bool may_be_constant(unsigned address_space);
bool is_constant_space(unsigned address_space);

#endif
