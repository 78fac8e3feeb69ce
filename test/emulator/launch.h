// One launch of a kernel on synthetic inputs.
#ifndef SPILLWAY_EMULATOR_LAUNCH_H
#define SPILLWAY_EMULATOR_LAUNCH_H

#include "emulator/wave.h"

#include <llvm-c/Types.h>

typedef struct {
    uint64_t inputs, garbage;          // seeds
    uint32_t groups[3], group_size[3]; // 0 leaves the choice to the emulator
    int64_t dynamic_lds;               // bytes, or -1 for all that is left
    uint64_t buffer_bytes;             // 0 for buffers without an end
    uint64_t limit;                    // instructions
    LLVMModuleRef module;              // gives the arguments their types; may be NULL
    void *host_library;                // runs the kernel in place of the emulator; may be NULL
    bool trace, dump;
} Settings;

typedef struct {
    const Kernel *kernel;
    const Settings *settings;
    Run run;
    uint32_t groups[3], group_size[3];
    uint32_t dynamic_lds_start, dynamic_lds;
    uint8_t *kernarg;
    uint64_t kernarg_address, packet_address;
    uint32_t packet[16];
    Wave *waves;
    uint32_t wave_count;
} Launch;

// Chooses the groups, and makes the buffers and the arguments.
void make_inputs(Launch *launch);

// Dynamic LDS counts as an input: on synthetic arguments, kernels read parts that they never wrote.
void fill_dynamic_lds(Launch *launch);

// Runs all groups, one after another.
void dispatch(Launch *launch);

// Calls the host's `void NAME(void *kernarg, int group, int item)` for each work-item instead.
void dispatch_on_host(Launch *launch);

#endif
