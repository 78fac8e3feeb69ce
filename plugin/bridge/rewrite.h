// The analyses and edits of LLVM IR that LLVM-C lacks.
#ifndef SPILLWAY_BRIDGE_REWRITE_H
#define SPILLWAY_BRIDGE_REWRITE_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// The analyses of one function. Each is computed when it is first asked for.
typedef struct Analyses Analyses;

Analyses *bridge_create_analyses(LLVMTargetMachineRef machine, LLVMValueRef function);
void bridge_invalidate_analyses(Analyses *analyses);
void bridge_dispose_analyses(Analyses *analyses);

// NULL where there is none.
LLVMBasicBlockRef bridge_dominator(Analyses *analyses, LLVMBasicBlockRef block);
LLVMBasicBlockRef bridge_post_dominator(Analyses *analyses, LLVMBasicBlockRef block);
bool bridge_dominates(Analyses *analyses, LLVMBasicBlockRef above, LLVMBasicBlockRef below);

// A loop goes by its header. NULL outside all loops.
LLVMBasicBlockRef bridge_loop_of(Analyses *analyses, LLVMBasicBlockRef block);
LLVMBasicBlockRef bridge_outer_loop(Analyses *analyses, LLVMBasicBlockRef header);
// 0 unless it is a constant.
unsigned bridge_trip_count(Analyses *analyses, LLVMBasicBlockRef header);
// Whether the loop may be assumed to end if it has no side effect.
bool bridge_loop_ends(Analyses *analyses, LLVMBasicBlockRef header);

// Whether all lanes of a wave have the same value where it is defined.
bool bridge_is_uniform(Analyses *analyses, LLVMValueRef value);
bool bridge_may_be_undef(LLVMValueRef value);
// The unsigned range of an integer, or of what a chain of getelementptr adds to its root.
void bridge_range(Analyses *analyses, LLVMValueRef value, uint64_t *least, uint64_t *most);
// Those that an integer, or each element of a vector, needs as a signed number.
unsigned bridge_significant_bits(Analyses *analyses, LLVMValueRef value);
// The greatest unsigned value by its known bits alone, which takes constant time.
uint64_t bridge_greatest_value(Analyses *analyses, LLVMValueRef value);
// How many of the low bits of the distance that such a chain adds are zero.
unsigned bridge_trailing_zeros(Analyses *analyses, LLVMValueRef pointer);

// Whether `writer` may write what `reader` reads at `pointer`. With `same_values`, both run in one
// lane and one iteration; without, only the objects that they point into tell them apart.
bool bridge_may_overwrite(Analyses *analyses, LLVMValueRef writer, LLVMValueRef reader,
                          LLVMValueRef pointer, bool same_values);
// Whether nothing writes the memory at `pointer` while the kernel runs.
bool bridge_is_constant_memory(Analyses *analyses, LLVMValueRef pointer);

// Conditional or not; LLVM-C names these differently in each version.
bool bridge_is_branch(LLVMValueRef instr);
bool bridge_reads_memory(LLVMValueRef instr);
// Also true if it may throw or fail to return.
bool bridge_has_side_effects(LLVMValueRef instr);
bool bridge_only_accesses_arguments(LLVMValueRef call);
bool bridge_is_convergent(LLVMValueRef instr);
bool bridge_is_speculatable(LLVMValueRef instr);

// Moves `instr` and what follows it to a new block, which the old one branches to.
LLVMBasicBlockRef bridge_split_block(LLVMValueRef instr);
void bridge_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block);
void bridge_remove_incoming(LLVMValueRef phi, unsigned index);
void bridge_set_accesses_no_visible_memory(LLVMValueRef call);
// Leaves debug records where they are, and drops what held only under the old guard.
void bridge_speculate(LLVMValueRef instr, LLVMValueRef before);
// The bytes that a chain of getelementptr instructions adds to the pointer at its root.
LLVMValueRef bridge_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer);
void bridge_remove_dead_code(LLVMValueRef function);
// Turns an alloca that is only loaded and stored whole into SSA values.
void bridge_promote_alloca(Analyses *analyses, LLVMValueRef alloca);
// LLVM's own clean-up for the allocas, flat pointers and constants that inlining lays open.
void bridge_simplify(Analyses *analyses);
// The debug records ahead of it that give a variable's value. Those of stack objects stay.
void bridge_drop_value_records(LLVMValueRef instr);
// Splits vector operations and phis into parts of one register.
void bridge_scalarize(Analyses *analyses);
bool bridge_can_inline(Analyses *analyses, LLVMValueRef call);
bool bridge_inline(LLVMValueRef call);

LLVM_C_EXTERN_C_END

#endif
