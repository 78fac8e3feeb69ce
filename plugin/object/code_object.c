#include "object/code_object.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(Descriptor) == 64, "the hardware's layout");

enum {
    OS_ABI_HSA = 64,
    FIRST_VERSION = 2, // has the ABI version 0
    RSRC1_VGPR_BLOCKS = 0x3f,
    RSRC1_WGP_MODE = 1 << 29,
};

const ObjectKernel *find_kernel(const CodeObject *object, const char *name) {
    const NameEntry *entry = find_name(object->kernel_names, name);
    return entry ? &object->kernels.items[entry->index] : NULL;
}

uint32_t find_symbol(const CodeObject *object, const char *name) {
    const NameEntry *entry = find_name(object->symbol_names, name);
    return entry ? entry->index : 0;
}

const char *find_field(Fields fields, const char *key) {
    foreach_item (field, fields) {
        if (!strcmp(field->key, key))
            return field->value;
    }
    return NULL;
}

bool is_resource_key(const char *key) {
    static const char *const keys[] = {".vgpr_count",
                                       ".agpr_count",
                                       ".sgpr_count",
                                       ".vgpr_spill_count",
                                       ".sgpr_spill_count",
                                       ".private_segment_fixed_size",
                                       ".group_segment_fixed_size"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!strcmp(key, keys[i]))
            return true;
    }
    return false;
}

static int number_field(Fields fields, const char *key) {
    const char *text = find_field(fields, key);
    unsigned long number = text ? strtoul(text, NULL, 0) : 0;
    return (int)MIN(number, INT_MAX / 2);
}

SpillwayBytes symbol_bytes(const CodeObject *object, uint32_t index) {
    const ElfSymbol *symbol = index ? &object->elf.symbols.items[index] : NULL;
    if (!symbol || symbol->section >= object->elf.sections.count)
        return (SpillwayBytes){0};
    const ElfSection *section = &object->elf.sections.items[symbol->section];
    uint64_t offset = symbol->value - section->address;
    if (!section->bytes.data || offset > section->bytes.size ||
        symbol->size > section->bytes.size - offset)
        return (SpillwayBytes){0};
    return (SpillwayBytes){section->bytes.data + offset, symbol->size};
}

bool has_debug_info(const CodeObject *object) {
    foreach_item (section, object->elf.sections) {
        if (!strcmp(section->name, ".debug_info"))
            return true;
    }
    return false;
}

bool kernel_target(const ObjectKernel *kernel, Facts launch, Target *target) {
    const SpillwayBuiltKernel *summary = &kernel->summary;
    bool fixed = find_field(kernel->fields, ".reqd_workgroup_size[0]");
    Facts facts = {.processor = summary->processor,
                   .kernel = true,
                   .wave_size = summary->wave_size,
                   .min_group_size = fixed ? summary->group_size : 1,
                   .max_group_size = summary->group_size,
                   .lds_bytes = summary->figures.lds_bytes,
                   .dynamic_lds_bytes = launch.dynamic_lds_bytes,
                   .dynamic_lds = launch.dynamic_lds,
                   .cu_mode = !(kernel->descriptor.rsrc1 & RSRC1_WGP_MODE)};
    return target_init(target, &facts) && !is_host(target);
}

Pressure claimed_registers(const ObjectKernel *kernel, const Target *target) {
    bool wide = target->processor->agprs == AGPRS_UNIFIED || kernel->summary.wave_size == 32;
    int vgprs = (int)((kernel->descriptor.rsrc1 & RSRC1_VGPR_BLOCKS) + 1) * (wide ? 8 : 4);
    return (Pressure){{MAX(0, kernel->summary.figures.sgprs - target->extra_sgprs), vgprs}};
}

static void summarize(const CodeObject *object, ObjectKernel *kernel, const char *name) {
    Fields fields = kernel->fields;
    const char *dynamic_stack = find_field(fields, ".uses_dynamic_stack");
    kernel->summary = (SpillwayBuiltKernel){
        .figures = {.name = name,
                    .waves = SPILLWAY_UNKNOWN,
                    .vgprs = number_field(fields, ".vgpr_count"),
                    .agprs = number_field(fields, ".agpr_count"),
                    .sgprs = number_field(fields, ".sgpr_count"),
                    .vgpr_spills = number_field(fields, ".vgpr_spill_count"),
                    .sgpr_spills = number_field(fields, ".sgpr_spill_count"),
                    .scratch_bytes = number_field(fields, ".private_segment_fixed_size"),
                    .lds_bytes = number_field(fields, ".group_segment_fixed_size")},
        .processor = object->processor,
        .target = object->target,
        .max_waves = SPILLWAY_UNKNOWN,
        .group_size = number_field(fields, ".max_flat_workgroup_size"),
        .wave_size = number_field(fields, ".wavefront_size"),
        .code_bytes = symbol_bytes(object, kernel->entry).size,
        .dynamic_stack = dynamic_stack && !strcmp(dynamic_stack, "true")};
    Target target;
    if (!kernel_target(kernel, (Facts){0}, &target))
        return;
    SpillwayKernel *figures = &kernel->summary.figures;
    figures->waves = occupancy(&target, claimed_registers(kernel, &target));
    kernel->summary.max_waves = target.max_waves;
    if (target.processor->agprs == AGPRS_UNIFIED) // the metadata has their sum
        figures->vgprs = MAX(0, figures->vgprs - figures->agprs);
}

static const char *add_kernel(Arena *arena, CodeObject *object, Fields fields) {
    static const char suffix[] = ".kd";
    const char *symbol = find_field(fields, ".symbol");
    ObjectKernel kernel = {.fields = fields,
                           .descriptor_symbol = symbol ? find_symbol(object, symbol) : 0};
    SpillwayBytes descriptor = symbol_bytes(object, kernel.descriptor_symbol);
    if (!symbol || descriptor.size != sizeof(Descriptor) || strlen(symbol) < strlen(suffix))
        return "a kernel has no descriptor";
    memcpy(&kernel.descriptor, descriptor.data, sizeof(Descriptor));
    const char *name = arena_string(arena, symbol, strlen(symbol) - strlen(suffix));
    kernel.entry = find_symbol(object, name);
    summarize(object, &kernel, name);
    PUSH(arena, object->kernel_names, (NameEntry){name, object->kernels.count});
    PUSH(arena, object->kernels, kernel);
    return NULL;
}

// "amdgcn-amd-amdhsa--gfx90a:xnack-"
static void read_target(Arena *arena, CodeObject *object) {
    const char *full = find_field(object->fields, "amdhsa.target");
    const char *id = full ? strstr(full, "-gfx") : NULL;
    object->target = id ? id + 1 : object->elf.processor;
    object->processor = arena_string(arena, object->target, strcspn(object->target, ":"));
}

const char *read_code_object(Arena *arena, SpillwayBytes bytes, CodeObject *object) {
    *object = (CodeObject){0};
    const char *error = bridge_read_elf(arena, bytes, &object->elf);
    if (error)
        return error;
    object->version = FIRST_VERSION + object->elf.abi_version;
    if (object->elf.os_abi != OS_ABI_HSA || object->version == FIRST_VERSION)
        return "a code object is not for HSA, or older than version 3";

    Metadata metadata = {0};
    foreach_item (section, object->elf.sections) {
        foreach_item (note, section->metadata) {
            if ((error = bridge_read_metadata(arena, *note, &metadata)))
                return error;
        }
    }
    object->fields = metadata.shared;
    read_target(arena, object);
    for (uint32_t i = 1; i < object->elf.symbols.count; i++) {
        const ElfSymbol *symbol = &object->elf.symbols.items[i];
        if (*symbol->name && symbol->type != STT_FILE)
            PUSH(arena, object->symbol_names, (NameEntry){symbol->name, i});
    }
    sort_names(object->symbol_names);
    foreach_item (fields, metadata.kernels) {
        if ((error = add_kernel(arena, object, *fields)))
            return error;
    }
    sort_names(object->kernel_names);
    return NULL;
}
