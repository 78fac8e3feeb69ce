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
char *bridge_target_info(MachineFn *function, bool with_defaults);
bool bridge_branch_reaches(MachineFn *function, int64_t bytes);
uint64_t bridge_stack_size(MachineFn *function);
// The VGPRs or SGPRs of a class that the prologue saves for the caller.
unsigned bridge_count_saved(MachineFn *function, unsigned class_id);
// One of LLVM's own options of type unsigned; NULL if there is none of that name.
const unsigned *bridge_number_option(const char *name);
// These give 0 for a name that LLVM does not have.
unsigned bridge_find_class(MachineFn *function, const char *name);
unsigned bridge_find_reg(MachineFn *function, const char *name);
void bridge_find_opcodes(MachineFn *function, const char *const *names, unsigned *opcodes,
                         unsigned count);
bool bridge_has_pass(const char *name);
bool bridge_knows_feature(MachineFn *function, const char *name);
// Fills in one for each block number, relative to the entry.
// To `entries` it adds how often each block is reached other than over a back edge.
void bridge_block_frequencies(MachineFn *function, double *frequencies, double *entries);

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
    bool meta, bundle, in_bundle, copy, terminator, call, inline_asm, convergent;
    bool may_load, may_store, may_trap;
    bool ordered; // volatile, atomic or unknown memory, or effects that LLVM does not model
} MachineInstInfo;

MachineInstInfo bridge_describe_instr(MachineInst *instr);
bool bridge_is_debug(MachineInst *instr);
bool bridge_is_boundary(MachineInst *instr);
unsigned bridge_instr_size(MachineInst *instr);
const char *bridge_asm_text(MachineInst *instr);
// Of a DBG_VALUE; empty otherwise. Not NUL-terminated.
const char *bridge_variable_name(MachineInst *instr, size_t *length);

typedef enum {
    MACHINE_REG,
    MACHINE_IMMEDIATE,
    MACHINE_BLOCK,
    MACHINE_FRAME_INDEX,
    MACHINE_CLOBBERS,
    MACHINE_METADATA,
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
bool bridge_clobbers(MachineInst *instr, unsigned index, unsigned reg);

typedef struct {
    LLVMValueRef object; // what every pointer that it may use is based on, or NULL
    LLVMValueRef base;   // its pointer without constant offsets, or NULL
    int64_t offset;      // from `base`
    uint64_t bytes;      // 0 if unknown
    // Its own pointer and its offset from that. The flags below are those of the first of the
    // accesses that LLVM has merged into this one.
    LLVMValueRef pointer;
    int64_t pointer_offset;
    unsigned address_space;
    bool invariant, dereferenceable;
    bool spill; // it is a slot that the allocator has made
} MachineMemoryInfo;

MachineMemoryInfo bridge_describe_memory(MachineInst *instr, unsigned index);

// NULL if the register has no class.
const char *bridge_class_name(MachineFn *function, unsigned reg, uint64_t *lanes);
// Fills in the smallest registers that make up a physical one, and returns their number.
unsigned bridge_reg_parts(MachineFn *function, unsigned reg, unsigned *parts, unsigned capacity);
const char *bridge_reg_name(MachineFn *function, unsigned reg);
bool bridge_is_reserved(MachineFn *function, unsigned reg);
// The register at `place` in a class, or 0 past its end.
unsigned bridge_class_member(MachineFn *function, unsigned class_id, unsigned place);
bool bridge_is_used(MachineFn *function, unsigned reg);
// The registers that the function must keep for its caller, up to a 0.
const uint16_t *bridge_callee_saved(MachineFn *function);

// Editing. Whoever runs the pass brings the live intervals up to date afterwards.
unsigned bridge_add_reg_like(MachineFn *function, unsigned reg);
unsigned bridge_add_reg(MachineFn *function, unsigned class_id);
// Has the allocator try, ahead of all others, the register of its class that starts with `first`,
// or that is the upper half of it.
void bridge_prefer(MachineFn *function, unsigned reg, unsigned first, bool high);
void bridge_move_to_end(MachineBlock *block, MachineInst *instr);
// The clone has no source line.
MachineInst *bridge_append_clone(MachineBlock *block, MachineInst *instr);
MachineInst *bridge_append_instr(MachineBlock *block, unsigned opcode);
// Adds one operand for each sub-register that it takes to cover the lanes of a virtual register.
void bridge_add_operand(MachineInst *instr, unsigned reg, uint64_t lanes, bool def, bool undef);
int bridge_add_spill_slot(MachineFn *function, unsigned words);
void bridge_remove_spill_slot(MachineFn *function, int slot);
// The target's own store or reload, of lanes that form one sub-register.
MachineInst *bridge_append_spill_code(MachineBlock *block, bool store, int slot, unsigned reg,
                                      uint64_t lanes, bool undef);
void bridge_add_physical_use(MachineInst *instr, unsigned reg);
void bridge_add_immediate(MachineInst *instr, int64_t value);
// Narrows the classes of its virtual registers to what it accepts.
void bridge_constrain_operands(MachineInst *instr);
// Narrows the class of a virtual register to what another one allows too.
void bridge_constrain_like(MachineFn *function, unsigned reg, unsigned like);
void bridge_add_scratch_def(MachineInst *instr, unsigned reg);
void bridge_set_operand(MachineInst *instr, unsigned index, unsigned reg, bool undef);
void bridge_drop_last_operand(MachineInst *instr);
void bridge_forget_debug_values(MachineFn *function, unsigned reg);
// A detached instruction can be moved into a block again, or deleted.
void bridge_detach(MachineInst *instr);
void bridge_delete(MachineFn *function, MachineInst *instr);

LLVM_C_EXTERN_C_END

#endif
