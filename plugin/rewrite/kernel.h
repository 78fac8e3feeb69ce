// One kernel in LLVM IR as a rewrite sees it: its control flow, and tools to read and edit it.
#ifndef SPILLWAY_REWRITE_KERNEL_H
#define SPILLWAY_REWRITE_KERNEL_H

#include "bridge/rewrite.h"
#include "codegen/ir_walk.h"
#include "ir/pointer_map.h"
#include "remarks/remarks.h"
#include "target/inline_asm.h"

#define REWRITE_PASS "spillway-rewrite"

enum { SPACE_FLAT = 0, SPACE_GLOBAL = 1, SPACE_LDS = 3, SPACE_CONSTANT = 4, SPACE_PRIVATE = 5 };

enum { NARROW_BITS = 24 }; // of the factors of a quick product

typedef struct Node Node;
typedef LIST(Node *) NodeList;
typedef LIST(LLVMValueRef) ValueList;

// A basic block as it was when the kernel was read.
struct Node {
    LLVMBasicBlockRef block;
    LLVMValueRef terminator;
    uint32_t index; // in reverse postorder
    NodeList predecessors, successors;
    Node *dominator, *post_dominator;
    Node *loop;       // the header of its innermost loop
    Node *outer_loop; // for a header
    uint32_t depth;   // for a header
    uint32_t carried; // the words of its phis
    double frequency; // by trip counts alone
    bool in_step;     // see barriers.h
};

// What a rewrite may spend.
typedef struct {
    int prefetch_words, batch_words; // VGPRs for the loads of one batch
    int tiles;
} Allowance;

typedef struct {
    Arena *arena;
    Remarks *remarks;
    LLVMValueRef function;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    Analyses *analyses;
    int generation;        // 9 for gfx90a, 11 for gfx1100
    int multiply_slots;    // of a product of 32 bits
    uint32_t vector_words; // that it may hold without a spill; 0 for an unknown processor
    Allowance allowance;
    int largest_batch; // so far, in words
    unsigned inexact;  // the set of rewrites that have changed what LLVM fuses
    bool dry_run;      // find what applies, and change nothing

    NodeList nodes;     // in reverse postorder
    PointerMap node_of; // by block and by terminator
    uint32_t size;      // in instructions
    bool knows_barriers;
} Kernel;

// Returns false for control flow that is irreducible, unreachable, too deep, not all branches, or
// tied by convergence tokens; and for inline assembly whose results may still be on their way,
// since any new copy would read them too early. The kernel is to be closed in either case.
bool kernel_open(Kernel *kernel, Arena *arena, LLVMTargetMachineRef machine, LLVMValueRef function);
void kernel_close(Kernel *kernel);
// After a change: removes dead code, and reads the control flow again.
bool kernel_refresh(Kernel *kernel);

// Only until blocks are split.
Node *node_of(const Kernel *kernel, LLVMValueRef instr);
// Where a phi's value comes from, also after blocks are split.
Node *incoming_node(const Kernel *kernel, LLVMValueRef phi, unsigned index);
bool node_dominates(const Kernel *kernel, const Node *above, const Node *below);
bool is_in_loop(const Node *node, const Node *header);
bool is_defined_in_loop(const Kernel *kernel, LLVMValueRef value, const Node *header);
// The block that a loop is entered from. NULL unless it has one way in and one way back.
Node *entry_of(const Node *header);
// For such a loop: the end of a block that runs exactly when it is entered, made if need be.
LLVMValueRef make_preheader(Kernel *kernel, Node *header);

// For remarks. NULL without debug information.
const SourceLoc *location_of(const Kernel *kernel, LLVMValueRef instr);

// The builder puts what it builds ahead of `instr`, at that instruction's source line.
LLVMBuilderRef build_before(Kernel *kernel, LLVMValueRef instr);
LLVMValueRef build_phi(Kernel *kernel, LLVMBasicBlockRef block, LLVMTypeRef type);
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
// `types` select among the overloads.
LLVMValueRef build_intrinsic(Kernel *kernel, const char *name, LLVMTypeRef *types,
                             unsigned type_count, LLVMValueRef *arguments, unsigned count);
void replace_instr(LLVMValueRef instr, LLVMValueRef value);
LLVMValueRef first_non_phi(LLVMBasicBlockRef block);

// 0 for what is no instruction.
LLVMOpcode opcode_of(LLVMValueRef value);
// The name of the intrinsic that `value` calls, or "".
const char *intrinsic_name(LLVMValueRef value);
bool calls_intrinsic(LLVMValueRef value, const char *prefix);
bool is_assembly(LLVMValueRef instr, AsmEffects *text);
// Whether it only moves the elements of vectors, or gives their bits another type.
bool only_rearranges(LLVMValueRef instr);
bool is_lds_load(LLVMValueRef instr);
// "" if the function has no such attribute.
const char *string_attribute(const Kernel *kernel, const char *key);
bool has_metadata(LLVMValueRef instr, const char *kind);
unsigned argument_alignment(LLVMValueRef call, unsigned argument);
unsigned address_space(LLVMValueRef pointer);
uint32_t bytes_of(const Kernel *kernel, LLVMTypeRef type);
// The 32-bit registers that a value of the type takes.
uint32_t words_of(const Kernel *kernel, LLVMTypeRef type);
// Whether a loop that holds so many is sure to spill.
bool exceeds_registers(const Kernel *kernel, uint32_t words);
// Whether it is an i32.
bool is_word(LLVMValueRef value);
// Whether it is a number of whole bytes, or a vector of those.
bool holds_numbers(LLVMTypeRef type);
// NULL unless the value has exactly one use.
LLVMValueRef only_user(LLVMValueRef value);

static inline LLVMValueRef constant_word(const Kernel *kernel, uint32_t value) {
    return LLVMConstInt(LLVMInt32TypeInContext(kernel->context), value, false);
}

static inline LLVMValueRef build_binary(const Kernel *kernel, LLVMOpcode opcode, LLVMValueRef a,
                                        LLVMValueRef b) {
    return LLVMBuildBinOp(kernel->builder, opcode, a, b, "");
}

static inline void *lookup(const PointerMap *map, const void *key) {
    return map_get(map, (uintptr_t)key);
}

static inline void remember(Arena *arena, PointerMap *map, const void *key, void *value) {
    map_put(arena, map, (uintptr_t)key, value);
}

// The instruction itself may be erased.
#define foreach_ir_instr(instr, block)                                                             \
    for (LLVMValueRef instr = LLVMGetFirstInstruction(block), instr##_next = NULL;                 \
         (instr) && (instr##_next = LLVMGetNextInstruction(instr), true); (instr) = instr##_next)

#define foreach_use_of(use, value)                                                                 \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; (use) = LLVMGetNextUse(use))

static inline LLVMValueRef with_constant(const Kernel *kernel, LLVMOpcode opcode,
                                         LLVMValueRef value, uint32_t constant) {
    return build_binary(kernel, opcode, value, constant_word(kernel, constant));
}

static inline LLVMValueRef binary_intrinsic(Kernel *kernel, const char *name, LLVMValueRef a,
                                            LLVMValueRef b) {
    return build_intrinsic(kernel, name, (LLVMTypeRef[]){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b},
                           2);
}

#endif
