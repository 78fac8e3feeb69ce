#include "emulator/object.h"

#include "common/tool.h"
#include "emulator/memory.h"

#include <elf.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <msgpack.h>
#include <stdio.h>
#include <string.h>

enum { NT_AMDGPU_METADATA = 32, R_AMDGPU_ABS64 = 3, R_AMDGPU_RELATIVE64 = 13 };
enum { MAX_IMAGE_BYTES = 1 << 30 };

static void *enlarge(void *old, size_t old_size, size_t size) {
    void *memory = allocate(size, 1);
    if (old)
        memcpy(memory, old, old_size);
    free(old);
    return memory;
}

static msgpack_object member(msgpack_object map, const char *key) {
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++) {
        msgpack_object_str name = map.via.map.ptr[i].key.via.str;
        if (name.size == strlen(key) && !memcmp(name.ptr, key, name.size))
            return map.via.map.ptr[i].val;
    }
    return (msgpack_object){0};
}

static char *string_member(msgpack_object map, const char *key) {
    msgpack_object value = member(map, key);
    if (value.type != MSGPACK_OBJECT_STR)
        tool_fail("the metadata lacks %s", key);
    return strndup(value.via.str.ptr, value.via.str.size);
}

static msgpack_object_array array_member(msgpack_object map, const char *key) {
    msgpack_object value = member(map, key);
    return value.type == MSGPACK_OBJECT_ARRAY ? value.via.array : (msgpack_object_array){0};
}

static void identify_processor(const char *target, Processor *processor) {
    const char *start = strstr(target, "gfx");
    if (!start)
        tool_fail("'%s' names no processor", target);
    char *name = processor->name;
    snprintf(name, sizeof processor->name, "%.*s", (int)strcspn(start, ":"), start);
    processor->generation = name[3] == '1' ? 10 + name[4] - '0' : name[3] - '0';
    if (processor->generation < 9 || processor->generation > 12 || strstr(name, "gfx125"))
        tool_fail("%s is not emulated", name);
    bool cdna3 = strstr(name, "gfx94") || strstr(name, "gfx95") || strstr(name, "gfx9-4");
    processor->unified_agprs = cdna3 || !strcmp(name, "gfx90a");
    processor->packed_ids = processor->unified_agprs || processor->generation >= 11;
    processor->architected_scratch = cdna3 || processor->generation >= 11;
    processor->lds_bytes = (strcmp(name, "gfx950") ? 64 : 160) << 10;
}

static uint8_t *in_image(const CodeObject *object, uint64_t address, uint64_t size) {
    if (address > object->size || size > object->size - address)
        tool_fail("the code object points outside itself");
    return object->image + address;
}

static uint64_t symbol_address(LLVMBinaryRef binary, const char *name) {
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!strcmp(LLVMGetSymbolName(symbol), name)) {
            uint64_t address = LLVMGetSymbolAddress(symbol);
            LLVMDisposeSymbolIterator(symbol);
            return address;
        }
    }
    tool_fail("the symbol %s is missing", name);
}

static void read_kernel(const CodeObject *object, LLVMBinaryRef binary, msgpack_object map,
                        Kernel *kernel) {
    kernel->name = string_member(map, ".name");
    char *symbol = string_member(map, ".symbol");
    uint64_t address = symbol_address(binary, symbol);
    free(symbol);
    memcpy(&kernel->descriptor, in_image(object, address, sizeof(Descriptor)), sizeof(Descriptor));
    kernel->entry = address + kernel->descriptor.entry_offset;
    kernel->max_group_size = member(map, ".max_flat_workgroup_size").via.u64;
    msgpack_object_array sizes = array_member(map, ".reqd_workgroup_size");
    for (uint32_t i = 0; i < sizes.size && i < 3; i++)
        kernel->required_group_size[i] = sizes.ptr[i].via.u64;
    msgpack_object_array arguments = array_member(map, ".args");
    kernel->argument_count = arguments.size;
    kernel->arguments = allocate(arguments.size, sizeof(Argument));
    for (uint32_t i = 0; i < arguments.size; i++) {
        msgpack_object entry = arguments.ptr[i];
        kernel->arguments[i] =
            (Argument){string_member(entry, ".value_kind"), member(entry, ".offset").via.u64,
                       member(entry, ".size").via.u64};
    }
}

static void read_metadata(CodeObject *object, LLVMBinaryRef binary, const void *data, size_t size) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    if (msgpack_unpack_next(&unpacked, data, size, NULL) != MSGPACK_UNPACK_SUCCESS)
        tool_fail("the metadata is damaged");
    char *target = string_member(unpacked.data, "amdhsa.target");
    identify_processor(target, &object->processor);
    free(target);
    msgpack_object_array kernels = array_member(unpacked.data, "amdhsa.kernels");
    object->kernels = enlarge(object->kernels, object->kernel_count * sizeof(Kernel),
                              (object->kernel_count + kernels.size) * sizeof(Kernel));
    for (uint32_t i = 0; i < kernels.size; i++)
        read_kernel(object, binary, kernels.ptr[i], &object->kernels[object->kernel_count++]);
    msgpack_unpacked_destroy(&unpacked);
}

typedef struct {
    uint64_t address, size;
} Section;

static void read_notes(CodeObject *object, LLVMBinaryRef binary, Section notes) {
    for (uint64_t at = notes.address; at < notes.address + notes.size;) {
        Elf64_Nhdr note;
        memcpy(&note, in_image(object, at, sizeof note), sizeof note);
        at += sizeof note + ((note.n_namesz + 3ull) & ~3ull);
        if (note.n_type == NT_AMDGPU_METADATA)
            read_metadata(object, binary, in_image(object, at, note.n_descsz), note.n_descsz);
        at += (note.n_descsz + 3ull) & ~3ull;
    }
}

static void relocate(CodeObject *object, Section relocations, Section symbols) {
    for (uint64_t at = 0; at < relocations.size; at += sizeof(Elf64_Rela)) {
        Elf64_Rela entry;
        Elf64_Sym symbol;
        memcpy(&entry, in_image(object, relocations.address + at, sizeof entry), sizeof entry);
        uint64_t place = symbols.address + ELF64_R_SYM(entry.r_info) * sizeof symbol;
        memcpy(&symbol, in_image(object, place, sizeof symbol), sizeof symbol);
        unsigned type = ELF64_R_TYPE(entry.r_info);
        if (type != R_AMDGPU_ABS64 && type != R_AMDGPU_RELATIVE64)
            tool_fail("relocations of type %u are not emulated", type);
        uint64_t value = IMAGE_ADDRESS + symbol.st_value + entry.r_addend;
        memcpy(in_image(object, entry.r_offset, sizeof value), &value, sizeof value);
    }
}

// Copies each section that has an address into the image, which grows as needed.
static void place_section(CodeObject *object, LLVMSectionIteratorRef section, Section place) {
    if (place.address > MAX_IMAGE_BYTES || place.size > MAX_IMAGE_BYTES)
        tool_fail("the code object is larger than 1 GiB");
    uint64_t end = place.address + place.size;
    if (!object->image || end > object->size)
        object->image = enlarge(object->image, object->size, end), object->size = end;
    const char *name = LLVMGetSectionName(section);
    if (strcmp(name, ".bss") != 0 && strcmp(name, ".relro_padding") != 0)
        memcpy(object->image + place.address, LLVMGetSectionContents(section), place.size);
}

void load_code_object(const char *path, CodeObject *object) {
    LLVMMemoryBufferRef file;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &error))
        tool_fail("%s: %s", path, error);
    LLVMBinaryRef binary = LLVMCreateBinary(file, NULL, &error);
    if (!binary)
        tool_fail("%s: %s", path, error);
    if (LLVMBinaryGetType(binary) != LLVMBinaryTypeELF64L)
        tool_fail("%s is no code object", path);

    *object = (CodeObject){.writable_start = UINT64_MAX};
    Section notes = {0}, relocations = {0}, symbols = {0};
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        Section place = {LLVMGetSectionAddress(section), LLVMGetSectionSize(section)};
        if (!place.address || !place.size)
            continue;
        place_section(object, section, place);
        const char *name = LLVMGetSectionName(section);
        if (!strcmp(name, ".text"))
            object->text_start = place.address, object->text_end = place.address + place.size;
        else if (!strcmp(name, ".note"))
            notes = place;
        else if (!strcmp(name, ".rela.dyn"))
            relocations = place;
        else if (!strcmp(name, ".dynsym"))
            symbols = place;
        else if ((!strcmp(name, ".data") || !strcmp(name, ".bss")) &&
                 place.address < object->writable_start)
            object->writable_start = place.address;
    }
    LLVMDisposeSectionIterator(section);
    read_notes(object, binary, notes);
    if (!object->processor.generation)
        tool_fail("%s is no linked AMD code object; link it with ld.lld -shared", path);
    relocate(object, relocations, symbols);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(file);
}
