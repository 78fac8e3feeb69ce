// One AMD GPU code object, relocatable or linked, and its kernels.
#ifndef SPILLWAY_OBJECT_CODE_OBJECT_H
#define SPILLWAY_OBJECT_CODE_OBJECT_H

#include "bridge/object.h"
#include "object/names.h"
#include "target/target.h"

// What the hardware reads to launch a kernel.
typedef struct {
    uint32_t lds_bytes, scratch_bytes, kernarg_bytes, reserved0;
    int64_t entry_offset;
    uint32_t reserved1[5];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t properties, kernarg_preload;
    uint32_t reserved2;
} Descriptor;

typedef struct {
    SpillwayBuiltKernel summary;
    Fields fields;                     // its metadata
    uint32_t entry, descriptor_symbol; // among the ELF symbols; `entry` is 0 if it was stripped
    Descriptor descriptor;
} ObjectKernel;

typedef struct {
    ElfFile elf;
    Fields fields; // the metadata that is about no kernel
    const char *target, *processor;
    int version; // of the code object format
    LIST(ObjectKernel) kernels;
    NameIndex symbol_names, kernel_names;
} CodeObject;

// Returns NULL, or an error. The object points into `bytes`.
const char *read_code_object(Arena *arena, SpillwayBytes bytes, CodeObject *object);

// These return NULL, or the symbol 0, if there is none of that name.
const char *find_field(Fields fields, const char *key);
const ObjectKernel *find_kernel(const CodeObject *object, const char *name);
uint32_t find_symbol(const CodeObject *object, const char *name);

// Whether a field of a kernel's metadata counts what its code takes.
bool is_resource_key(const char *key);

bool has_debug_info(const CodeObject *object);

// Has no data if the symbol's bytes are not in the file.
SpillwayBytes symbol_bytes(const CodeObject *object, uint32_t index);

// The processor as the kernel finds it. Only the dynamic LDS is read from `launch`. Returns false
// for one without a table.
bool kernel_target(const ObjectKernel *kernel, Facts launch, Target *target);
// A descriptor may claim more VGPRs than the code uses, to keep waves out. AGPRs are among them.
Pressure claimed_registers(const ObjectKernel *kernel, const Target *target);

#endif
