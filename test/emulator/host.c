// Runs a kernel's twin on the host, on the same inputs. This is what the emulator is tested
// against.
#include "common/tool.h"
#include "emulator/launch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// The twin gets copies of the buffers, which go back behind the run.
static void exchange_buffers(Launch *launch, uint8_t *kernarg, uint8_t *copies, bool back) {
    uint64_t size = launch->settings->buffer_bytes;
    for (unsigned i = 0; i < launch->kernel->argument_count; i++, copies += size) {
        const Argument *argument = &launch->kernel->arguments[i];
        uint64_t address;
        if (strcmp(argument->kind, "global_buffer") != 0)
            continue;
        memcpy(&address, launch->kernarg + argument->offset, sizeof address);
        access_memory(&launch->run.memory, address, copies, size, back);
        memcpy(kernarg + argument->offset, &copies, sizeof copies);
    }
}

void dispatch_on_host(Launch *launch) {
    const Kernel *kernel = launch->kernel;
    void (*twin)(void *, int, int) = dlsym(launch->settings->host_library, kernel->name);
    if (!twin)
        tool_fail("the host's library lacks %s", kernel->name);
    uint32_t size = kernel->descriptor.kernarg_bytes;
    uint8_t *kernarg = memcpy(allocate(size, 1), launch->kernarg, size);
    uint8_t *copies = allocate(kernel->argument_count, launch->settings->buffer_bytes);
    exchange_buffers(launch, kernarg, copies, false);
    for (uint32_t group = 0; group < launch->groups[0]; group++) {
        for (uint32_t item = 0; item < launch->group_size[0]; item++)
            twin(kernarg, (int)group, (int)item);
    }
    exchange_buffers(launch, kernarg, copies, true);
    free(copies);
    free(kernarg);
}
