// All of LLVM's names that Spillway looks up. AMDGPU's own enumerations are not exported, and a
// name that has changed must not pass for one that is merely absent from a function.
#ifndef SPILLWAY_CODEGEN_NAMES_H
#define SPILLWAY_CODEGEN_NAMES_H

#include "bridge/machine.h"
#include "ir/ir.h"

// These cannot be validated; test/lit shows that each has its effect.
#define ATTRIBUTE_GROUP_SIZE "amdgpu-flat-work-group-size"
#define ATTRIBUTE_WAVES "amdgpu-waves-per-eu"
#define ATTRIBUTE_VGPRS "amdgpu-num-vgpr"
#define ATTRIBUTE_AGPRS "amdgpu-agpr-alloc"
#define ATTRIBUTE_SGPRS "amdgpu-num-sgpr"
#define ATTRIBUTE_CLAUSE "amdgpu-max-memory-clause" // and the option that sets its default
#define ATTRIBUTE_VGPR_BLOCK "amdgpu-dynamic-vgpr-block-size"
#define ATTRIBUTE_DYNAMIC_LDS "spillway-dynamic-lds"

#define FEATURE_WAVE_64 "wavefrontsize64"
#define FEATURE_XNACK "xnack-support"
#define FEATURE_CU_MODE "cumode"
#define INFO_LDS_SIZE "ldsSize:" // in bridge_target_info

// The first are in the order of RegFile.
typedef enum {
    CLASS_SGPR,
    CLASS_VGPR,
    CLASS_AGPR,
    CLASS_PAIR,
    CLASS_CLOBBERED_PAIR, // that a callable function may overwrite
    CLASS_CLOBBERED_GFX_PAIR,
    CLASS_MASK_32,
    CLASS_MASK_64,
    CLASS_COUNT
} NamedClass;

typedef enum { NAMED_EXEC, NAMED_MODE, NAMED_SCC, NAMED_NULL, NAMED_REG_COUNT } NamedReg;

typedef enum {
    BUILT_KEEP_ALIVE,
    BUILT_BFI,
    BUILT_AND_OR,
    BUILT_OR3,
    BUILT_XOR3,
    BUILT_COPY,
    BUILT_MOVE_PAIR,
    BUILT_SELECT,
    BUILT_SET_MASK_32,
    BUILT_SET_MASK_64,
    BUILT_WAIT,
    BUILT_WAIT_FOR_SCALARS,
    BUILT_WAIT_FOR_STORES,
    BUILT_WAIT_FOR_ALU,
    BUILT_NOP,
    BUILT_COUNT
} BuiltOpcode;

// LLVM's numbers for them.
typedef struct {
    unsigned classes[CLASS_COUNT], regs[NAMED_REG_COUNT], opcodes[BUILT_COUNT];
    unsigned longest_clause;
} Names;

// For any function of the AMDGPU target. Returns NULL, or the first name that LLVM does not have.
const char *resolve_names(Names *names, MachineFn *function);
// Of an instruction from target/build.h or target/logic.h.
unsigned built_opcode(const Names *names, const char *name);

#endif
