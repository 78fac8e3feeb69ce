// LLVM's machine functions as flat C functions: getters and setters, and no decision.
#ifndef SPILLWAY_BRIDGE_MACHINE_H
#define SPILLWAY_BRIDGE_MACHINE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct MachineFn MachineFn;
typedef struct MachineBlock MachineBlock;
typedef struct MachineInst MachineInst;
typedef struct MachineIndexes MachineIndexes;

#define VIRTUAL_REG_BIT 0x80000000U

typedef struct {
    LLVMValueRef ir;
    const char *processor, *features; // not NUL-terminated
    size_t processor_length, features_length;
    unsigned block_numbers, virtual_regs, physical_regs;
    bool amdgpu;
} MachineFnInfo;

MachineFnInfo bridge_describe_function(MachineFn *function);
// Landing pads, asm goto or setjmp.
bool bridge_has_abnormal_edges(MachineFn *function);
bool bridge_has_features(MachineFn *function, const char *features);
// The target's own facts about the function, as YAML for LLVMDisposeMessage.
char *bridge_target_info(MachineFn *function);
bool bridge_branch_reaches(MachineFn *function, int64_t bytes);
uint64_t bridge_stack_size(MachineFn *function);
// The value of one of LLVM's own options of type unsigned.
unsigned bridge_number_option(const char *name);
// Fills in one for each block number, relative to the entry.
void bridge_block_frequencies(MachineFn *function, double *frequencies);

// Pass NULL for the first. They return NULL behind the last.
MachineBlock *bridge_next_block(MachineFn *function, MachineBlock *block);
MachineInst *bridge_next_instr(MachineBlock *block, MachineInst *instr);
unsigned bridge_block_number(MachineBlock *block);
MachineBlock *bridge_successor(MachineBlock *block, unsigned index);

typedef struct {
    const char *name;
    uint64_t target_flags;
    LLVMMetadataRef location;
    unsigned opcode, operand_count, memory_count;
    bool meta, bundle, copy, terminator, call, inline_asm, convergent;
    bool may_load, may_store, may_trap;
    bool ordered; // volatile, atomic or unknown memory, or effects that LLVM does not model
} MachineInstInfo;

MachineInstInfo bridge_describe_instr(MachineInst *instr);
bool bridge_is_debug(MachineInst *instr);
bool bridge_is_boundary(MachineInst *instr);
unsigned bridge_instr_size(MachineInst *instr);
unsigned bridge_instr_latency(MachineInst *instr);
// Of a DBG_VALUE; empty otherwise. Not NUL-terminated.
const char *bridge_variable_name(MachineInst *instr, size_t *length);

typedef enum {
    MACHINE_REG,
    MACHINE_IMMEDIATE,
    MACHINE_BLOCK,
    MACHINE_FRAME_INDEX,
    MACHINE_CLOBBERS,
    MACHINE_OTHER
} MachineOperandKind;

typedef struct {
    MachineOperandKind kind;
    unsigned reg;
    uint64_t value; // the lanes of a sub-register or 0, an immediate, a block number, or a hash
    LLVMValueRef global;
    bool def, implicit, undef, tied, early_clobber;
} MachineOperandInfo;

MachineOperandInfo bridge_describe_operand(MachineInst *instr, unsigned index);
unsigned bridge_count_clobbered(MachineInst *instr, unsigned index, const char *class_name);
bool bridge_clobbers(MachineInst *instr, unsigned index, unsigned reg);

typedef struct {
    LLVMValueRef object; // what the address is based on, or NULL
    unsigned address_space;
    bool invariant, dereferenceable;
} MachineMemoryInfo;

MachineMemoryInfo bridge_describe_memory(MachineInst *instr, unsigned index);

// NULL if the register has no class.
const char *bridge_class_name(MachineFn *function, unsigned reg, uint64_t *lanes);
// Fills in the smallest registers that make up a physical one, and returns their number.
unsigned bridge_reg_parts(MachineFn *function, unsigned reg, unsigned *parts, unsigned capacity);
const char *bridge_reg_name(MachineFn *function, unsigned reg);
bool bridge_is_reserved(MachineFn *function, unsigned reg);
unsigned bridge_count_allocatable(MachineFn *function, const char *class_name);
// 1 + the place in the class of the last register that is used, among the first `limit`.
unsigned bridge_count_used(MachineFn *function, const char *class_name, unsigned limit);

// Editing. Whoever runs the pass brings the live intervals up to date afterwards.
unsigned bridge_add_reg_like(MachineFn *function, unsigned reg);
unsigned bridge_add_reg(MachineFn *function, const char *class_name);
// Has the allocator try the register of its class with this hardware number ahead of all others.
void bridge_prefer(MachineFn *function, unsigned reg, unsigned number);
void bridge_move_to_end(MachineBlock *block, MachineInst *instr);
// The clone has no source line.
MachineInst *bridge_append_clone(MachineBlock *block, MachineInst *instr);
unsigned bridge_find_opcode(MachineFn *function, const char *name);
MachineInst *bridge_append_instr(MachineBlock *block, unsigned opcode);
// Adds one operand for each sub-register that it takes to cover the lanes.
void bridge_add_operand(MachineInst *instr, unsigned reg, uint64_t lanes, bool def, bool undef);
void bridge_add_immediate(MachineInst *instr, int64_t value);
// Narrows the classes of its virtual registers to what it accepts.
void bridge_constrain_operands(MachineInst *instr);
void bridge_add_scratch_def(MachineInst *instr, unsigned reg);
void bridge_set_operand(MachineInst *instr, unsigned index, unsigned reg, bool undef);
void bridge_drop_last_operand(MachineInst *instr);
void bridge_forget_debug_values(MachineFn *function, unsigned reg);
// A detached instruction can be moved into a block again, or deleted.
void bridge_detach(MachineInst *instr);
void bridge_delete(MachineFn *function, MachineInst *instr);

LLVM_C_EXTERN_C_END

#endif
