#include "object/write_elf.h"

#include <elf.h>
#include <string.h>

enum { SHT_LLVM_ADDRSIG = 0x6fff4c03, NT_AMDGPU_METADATA = 32, FILE_ALIGNMENT = 8 };

typedef struct {
    Arena *arena;
    LIST(ElfSection) sections;
    LIST(char) names;
    uint32_t *symbol_numbers;
    uint32_t symbol_table;
} Writer;

static size_t align(size_t offset, size_t step) {
    return (offset + step - 1) / step * step;
}

static uint32_t add_name(Writer *w, const char *name) {
    uint32_t offset = *name ? w->names.count : 0;
    for (size_t i = 0, length = strlen(name); length && i <= length; i++)
        PUSH(w->arena, w->names, name[i]);
    return offset;
}

// ELF wants the local symbols first.
static void write_symbols(Writer *w, const ElfFile *file) {
    ElfSection *table = &w->sections.items[w->symbol_table];
    Elf64_Sym *entries = NEW(w->arena, Elf64_Sym, file->symbols.count);
    uint32_t count = 0;
    for (int local = 1; local >= 0; local--) {
        table->info = count;
        foreach_item (symbol, file->symbols) {
            if ((symbol->binding == STB_LOCAL) != local)
                continue;
            w->symbol_numbers[symbol - file->symbols.items] = count;
            entries[count++] = (Elf64_Sym){.st_name = add_name(w, symbol->name),
                                           .st_info = ELF64_ST_INFO(symbol->binding, symbol->type),
                                           .st_other = symbol->other,
                                           .st_shndx = symbol->section,
                                           .st_value = symbol->value,
                                           .st_size = symbol->size};
        }
    }
    table->bytes = (SpillwayBytes){(const char *)entries, count * sizeof *entries};
}

static void add_missing_relocation_tables(Writer *w) {
    uint32_t count = w->sections.count;
    bool *has_table = NEW(w->arena, bool, count);
    foreach_item (section, w->sections) {
        if (section->type == SHT_RELA && section->info < count)
            has_table[section->info] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (has_table[i] || !w->sections.items[i].relocations.count)
            continue;
        const char *name = arena_format(w->arena, ".rela%s", w->sections.items[i].name);
        PUSH(w->arena, w->sections,
             (ElfSection){.name = name,
                          .type = SHT_RELA,
                          .flags = SHF_INFO_LINK,
                          .alignment = FILE_ALIGNMENT,
                          .entry_size = sizeof(Elf64_Rela),
                          .link = w->symbol_table,
                          .info = i});
    }
}

static SpillwayBytes write_relocations(Writer *w, const ElfSection *target) {
    Elf64_Rela *entries = NEW(w->arena, Elf64_Rela, target->relocations.count), *entry = entries;
    foreach_item (r, target->relocations)
        *entry++ =
            (Elf64_Rela){r->offset, ELF64_R_INFO(w->symbol_numbers[r->symbol], r->type), r->addend};
    return (SpillwayBytes){(const char *)entries, target->relocations.count * sizeof *entries};
}

static void renumber_symbols(Writer *w, const ElfFile *file, ElfSection *section) {
    if (section->type == SHT_RELA && section->info < file->sections.count)
        section->bytes = write_relocations(w, &file->sections.items[section->info]);
    else if (section->type == SHT_GROUP && section->info < file->symbols.count)
        section->info = w->symbol_numbers[section->info];
    else if (section->type == SHT_LLVM_ADDRSIG) // a linker then takes every address as significant
        *section = (ElfSection){.name = ""};
}

static SpillwayBytes lay_out(Writer *w, const ElfFile *file) {
    uint32_t count = w->sections.count, name_table = w->sections.items[w->symbol_table].link;
    Elf64_Shdr *headers = NEW(w->arena, Elf64_Shdr, count);
    for (uint32_t i = 0; i < count; i++)
        headers[i].sh_name = add_name(w, w->sections.items[i].name);
    w->sections.items[name_table].bytes = (SpillwayBytes){w->names.items, w->names.count};

    size_t size = sizeof(Elf64_Ehdr);
    for (uint32_t i = 1; i < count; i++) {
        const ElfSection *s = &w->sections.items[i];
        headers[i] = (Elf64_Shdr){
            headers[i].sh_name, s->type,      s->flags, 0, size, s->bytes.size, s->link, s->info,
            s->alignment,       s->entry_size};
        size = align(size + (s->bytes.data ? s->bytes.size : 0), FILE_ALIGNMENT);
    }
    Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                     EV_CURRENT, file->os_abi, file->abi_version},
                         .e_type = ET_REL,
                         .e_machine = EM_AMDGPU,
                         .e_version = EV_CURRENT,
                         .e_shoff = size,
                         .e_flags = file->flags,
                         .e_ehsize = sizeof header,
                         .e_shentsize = sizeof *headers,
                         .e_shnum = count,
                         .e_shstrndx = name_table};
    char *bytes = NEW(w->arena, char, size + count * sizeof *headers + 1);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + size, headers, count * sizeof *headers);
    for (uint32_t i = 1; i < count; i++) {
        if (w->sections.items[i].bytes.data)
            memcpy(bytes + headers[i].sh_offset, w->sections.items[i].bytes.data,
                   headers[i].sh_size);
    }
    return (SpillwayBytes){bytes, size + count * sizeof *headers};
}

SpillwayBytes write_elf(Arena *arena, const ElfFile *file) {
    Writer w = {.arena = arena, .symbol_numbers = NEW(arena, uint32_t, file->symbols.count)};
    PUSH(arena, w.names, '\0');
    foreach_item (section, file->sections) {
        if (section->type == SHT_SYMTAB)
            w.symbol_table = w.sections.count;
        PUSH(arena, w.sections, *section);
    }
    add_missing_relocation_tables(&w);
    if (!w.symbol_table || w.sections.count >= SHN_LORESERVE)
        return (SpillwayBytes){0};
    write_symbols(&w, file);
    foreach_item (section, w.sections)
        renumber_symbols(&w, file, section);
    return lay_out(&w, file);
}

SpillwayBytes write_metadata_note(Arena *arena, SpillwayBytes metadata) {
    struct {
        Elf64_Nhdr header;
        char owner[8];
    } start = {{sizeof "AMDGPU", metadata.size, NT_AMDGPU_METADATA}, "AMDGPU"};
    size_t size = align(sizeof start + metadata.size, sizeof(Elf64_Word));
    char *bytes = NEW(arena, char, size);
    memcpy(bytes, &start, sizeof start);
    memcpy(bytes + sizeof start, metadata.data, metadata.size);
    return (SpillwayBytes){bytes, size};
}
