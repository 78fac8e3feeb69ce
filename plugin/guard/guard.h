// The guard takes Spillway's code for a kernel only where it means the same as the code of the
// user's compiler, and is better. "Theirs" is that compiler's code, and "ours" is Spillway's.
#ifndef SPILLWAY_GUARD_GUARD_H
#define SPILLWAY_GUARD_GUARD_H

#include "cost/workload.h"
#include "object/listing.h"
#include "passes/options.h"

#include <llvm-c/TargetMachine.h>

typedef enum {
    RULING_OPEN,
    RULING_HAS_ROOM,  // it is not short of registers
    RULING_EXCLUDED,  // by an option or an attribute
    RULING_FAILED,    // we have no code for it
    RULING_DIFFERENT, // our code has another interface or meaning
    RULING_WORSE,
    RULING_NO_BETTER,
    RULING_INSEPARABLE, // our code is better, but cannot run beside theirs
    RULING_TAKEN,
} Ruling;

typedef struct {
    const ObjectKernel *theirs, *ours;
    Ruling ruling;
    const char *reason;
    LIST(const char *) callees; // all functions that it may reach
    bool tied;                  // by function pointers or external calls, to other kernels' code
    Facts launch;               // what is known of its dynamic LDS
    int their_waves, our_waves;
    double time; // modelled, as a share of theirs
} GuardedKernel;

typedef struct {
    Arena *arena;
    Options options;
    bool whole_file; // our code replaces all of theirs, or none
    CodeObject theirs, ours;
    LIST(GuardedKernel) kernels; // in the order of theirs
} Guard;

static inline const char *kernel_name(const GuardedKernel *kernel) {
    return kernel->theirs->summary.figures.name;
}

static inline void decide(GuardedKernel *kernel, Ruling ruling, const char *reason) {
    kernel->ruling = ruling;
    kernel->reason = reason;
}

// If there is a reason, changes one verdict to another. Returns whether any kernel keeps the first.
static inline bool overrule(Guard *guard, Ruling from, Ruling to, const char *reason) {
    bool any_left = false;
    foreach_item (kernel, guard->kernels) {
        if (kernel->ruling == from && reason)
            decide(kernel, to, reason);
        any_left |= kernel->ruling == from;
    }
    return any_left;
}

// Each `const char *` that these return is NULL, or what stands in the way.

// module.c

// Makes the IR of LLVM `producer` mean to our LLVM what it meant to that, finds out what each
// kernel calls, and drops the kernels that are decided already.
const char *adapt_module(Guard *guard, LLVMModuleRef module, LLVMTargetMachineRef machine,
                         unsigned producer);

// interface.c

const char *compare_files(const Guard *guard);
const char *compare_symbols(const Guard *guard);
const char *compare_interfaces(const Guard *guard, const GuardedKernel *kernel);
const char *compare_atomics(Arena *arena, CodeListing theirs, CodeListing ours);
// Copies from their descriptors into ours what is up to a compiler and no concern of the code.
void adopt_launch_settings(Guard *guard);

// reducible.c

// Changes the graph until each loop has one entry. Returns NULL if that takes too many steps.
const Cfg *make_reducible(Arena *arena, Function *graph);

// workload.c

// Returns NULL if there is no code, or its loops cannot be told apart.
const Workload *measure_listing(Arena *arena, const Target *target, CodeListing code,
                                uint32_t entry_offset);

// compare.c

bool is_short_of_registers(const ObjectKernel *kernel);
// Decides the kernel, as if it could be mixed.
void compare_kernel(const Guard *guard, GuardedKernel *kernel);

// mix.c

// Returns their object with our code for each kernel that is taken, or no data if none can be.
SpillwayBytes mix_objects(Guard *guard);

#endif
