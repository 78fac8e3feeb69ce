// LLVM's readers of object files, offload bundles and MessagePack, as flat functions.
#ifndef SPILLWAY_BRIDGE_OBJECT_H
#define SPILLWAY_BRIDGE_OBJECT_H

#include "spillway/spillway.h"

#include <llvm-c/ExternC.h>

LLVM_C_EXTERN_C_BEGIN

#include "ir/arena.h"

// Each `const char *` that these return is NULL, or an error. What they make lives in the arena,
// and may point into their input.

typedef struct {
    void *context;
    // `member` names the archive's member, or is NULL. Both last only for the call.
    const char *(*code_object)(void *context, SpillwayBytes bytes, const char *member);
    void (*bitcode)(void *context);
} GpuCodeVisitor;

bool bridge_is_binary(SpillwayBytes file);
// Opens archives, host binaries and bundles down to the GPU's code. A thin archive's members are
// looked for beside `path`.
const char *bridge_visit_gpu_code(Arena *arena, SpillwayBytes file, const char *path,
                                  const GpuCodeVisitor *visitor);

typedef struct {
    uint64_t offset;
    int64_t addend;
    uint32_t type, symbol;
} ElfRelocation;

typedef struct {
    const char *name;
    SpillwayBytes bytes; // no data if it takes no room in the file
    uint64_t flags, address, alignment, entry_size;
    uint32_t type, link, info;
    LIST(ElfRelocation) relocations; // of a relocatable file: those that apply to this section
    LIST(SpillwayBytes) metadata;    // the MessagePack of each AMDGPU note in it
} ElfSection;

typedef struct {
    const char *name;
    uint64_t value, size;
    uint32_t section;
    uint8_t binding, type, other;
} ElfSymbol;

typedef struct {
    const char *processor;
    bool relocatable;
    uint8_t os_abi, abi_version;
    uint32_t flags;
    LIST(ElfSection) sections;
    LIST(ElfSymbol) symbols; // the dynamic ones, if it is stripped
} ElfFile;

const char *bridge_read_elf(Arena *arena, SpillwayBytes bytes, ElfFile *file);

// A scalar of the metadata, and the path to it: ".vgpr_count", ".args[2].offset".
typedef struct {
    const char *key, *value;
} Field;
typedef LIST(Field) Fields;

typedef struct {
    Fields shared;
    LIST(Fields) kernels;
} Metadata;

// Appends to `metadata`.
const char *bridge_read_metadata(Arena *arena, SpillwayBytes note, Metadata *metadata);

// Sets some numbers. `numbers` has an entry for each kernel of the note, which must be readable.
SpillwayBytes bridge_edit_metadata(Arena *arena, SpillwayBytes note, const Fields *numbers);

const char *bridge_assemble(Arena *arena, SpillwayBytes text, const char *processor,
                            const char *features, SpillwayBytes *object);

// Returns the name as it is, if it is not mangled.
const char *bridge_demangle(Arena *arena, const char *name);

LLVM_C_EXTERN_C_END

#endif
