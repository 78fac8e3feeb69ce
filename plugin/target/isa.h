// All that the lowering must be told of an instruction set. There are two: AMDGPU's, and x86-64 as
// an adaptor with which spillway-run executes the output of the passes.
#ifndef SPILLWAY_TARGET_ISA_H
#define SPILLWAY_TARGET_ISA_H

#include "target/target.h"

typedef enum {
    ROLE_NONE,
    ROLE_MASKING_AND, // of two scalars; with exec as one, only active bits of the other matter
    ROLE_SCALAR_SPILL,
    ROLE_VECTOR_SPILL,
    ROLE_WAIT,
    ROLE_NOP,
    ROLE_JUMP, // to an address in registers
    ROLE_KEEP_ALIVE,
} Role;

typedef struct {
    Unit unit;
    uint32_t flags;         // INSTR_ flags that it always has
    uint32_t exec_flags;    // and those that it has if it writes exec
    uint32_t dual_flags;    // and those where two instructions can issue together
    bool takes_derivatives; // in a pixel shader, LLVM runs what feeds it for whole quads
    bool pure;              // repeatable, unless LLVM or its operands say otherwise
    bool known;             // all that it touches is in its operands or in LLVM's description
    bool reads_mode;        // whether or not LLVM says so
    int mask_operand;       // the explicit operand with a bit for each thread, or -1
    bool masks_by_vcc;      // an implicit use of vcc is such an operand
    Role role;
    int spill_words;
} Opcode;

// LLVM names a physical register's smallest parts, such as VCC_HI_LO16. The IR has one register for
// all those whose names agree in the first `length` characters.
typedef struct {
    Reg whole; // without its name
    size_t length;
    Lanes lanes;
} PhysicalPart;

typedef struct {
    // It has exec, lane masks and address spaces, and Spillway can read its final code.
    bool gpu;
    // `target_flags` are LLVM's TSFlags.
    Opcode (*classify_opcode)(const char *name, uint64_t target_flags, bool accesses_memory);
    // The file and the alignment of a class of virtual registers.
    Reg (*classify_reg_class)(const char *name, Lanes lanes);
    PhysicalPart (*classify_physical_part)(const char *name);
    // Whether the scheduler may move an instruction that names this physical register.
    bool (*may_move_around)(const char *name, bool reserved);
} Isa;

extern const Isa amdgpu_isa, host_isa;

#endif
