// A linked code object: its image, its processor and its kernels.
#ifndef SPILLWAY_EMULATOR_OBJECT_H
#define SPILLWAY_EMULATOR_OBJECT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char name[32];
    int generation;           // 9 to 12
    bool unified_agprs;       // AGPRs follow the VGPRs in one file
    bool packed_ids;          // all three work-item ids come in v0
    bool architected_scratch; // the hardware sets up scratch, not the prologue
    uint32_t lds_bytes;
} Processor;

// As in LLVM's AMDGPUUsage, "Kernel Descriptor".
typedef struct {
    uint32_t lds_bytes, scratch_bytes, kernarg_bytes, reserved0;
    int64_t entry_offset;
    uint32_t reserved1[5], rsrc3, rsrc1, rsrc2;
    uint16_t properties, kernarg_preload;
    uint32_t reserved2;
} Descriptor;

typedef struct {
    char *kind; // the metadata's .value_kind
    uint32_t offset, size;
} Argument;

typedef struct {
    char *name;
    Descriptor descriptor;
    uint64_t entry; // in the image
    Argument *arguments;
    uint32_t argument_count;
    uint32_t max_group_size, required_group_size[3]; // zeros if none is required
} Kernel;

typedef struct {
    Processor processor;
    uint8_t *image; // relocated to IMAGE_ADDRESS
    uint64_t size, text_start, text_end, writable_start;
    Kernel *kernels;
    uint32_t kernel_count;
} CodeObject;

// Ends the program with a message if the file is no linked code object.
void load_code_object(const char *path, CodeObject *object);

static inline uint32_t bit_field(uint64_t word, unsigned first, unsigned width) {
    return (uint32_t)(word >> first & ((1ull << width) - 1));
}

static inline unsigned wave_size_of(const Kernel *kernel) {
    return bit_field(kernel->descriptor.properties, 10, 1) ? 32 : 64;
}

#endif
