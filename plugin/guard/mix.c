// Puts our code for some kernels into their relocatable object.
//
// Each of our functions and variables has a section of its own. A kernel brings along the sections
// that it reaches, so it calls only our copies of its callees. Variables stay theirs. Their symbol,
// descriptor and metadata for the kernel are then made to describe our code. What is not needed is
// marked for the linker to drop.
#include "guard/guard.h"
#include "object/write_elf.h"

#include <elf.h>

typedef struct {
    uint32_t named, named_count; // a named symbol in it, and how many there are
    uint32_t shared;             // their symbol for the same variable, or 0
    const char *obstacle;        // why no kernel may use it
    uint32_t visitor;            // the last kernel whose walk came by, counted from 1
    bool needed;
    uint32_t number; // in the mixed file
} Part;

typedef struct {
    Guard *guard;
    Arena *arena;
    const ElfFile *ours;
    bool has_debug_info;
    ElfFile mixed;
    Part *parts;       // for each of our sections
    uint32_t *symbols; // for each of our symbols, its number in the mixed file, or 0
} Mixer;

static bool in_section(const ElfFile *file, const ElfSymbol *symbol) {
    return symbol->section && symbol->section < file->sections.count;
}

static Part *find_parts(Arena *arena, const ElfFile *file) {
    Part *parts = NEW(arena, Part, file->sections.count);
    foreach_item (symbol, file->symbols) {
        if (in_section(file, symbol) && symbol->type != STT_SECTION) {
            parts[symbol->section].named = symbol - file->symbols.items;
            parts[symbol->section].named_count++;
        }
    }
    return parts;
}

// Returns their symbol for the variable in one of our sections, or 0.
static uint32_t find_twin(const Mixer *m, const ElfSection *section, const Part *part) {
    const CodeObject *theirs = &m->guard->theirs;
    const ElfSymbol *symbol = &m->ours->symbols.items[part->named];
    uint32_t index =
        part->named_count == 1 && !symbol->value ? find_symbol(theirs, symbol->name) : 0;
    const ElfSymbol *twin = &theirs->elf.symbols.items[index];
    if (!in_section(&theirs->elf, twin) || twin->type != STT_OBJECT || twin->size != symbol->size)
        return 0;
    const ElfSection *home = &theirs->elf.sections.items[twin->section];
    if (home->alignment < section->alignment || twin->value % MAX(section->alignment, 1))
        return 0;
    if (symbol->binding != STB_LOCAL || section->flags & SHF_WRITE)
        return index;
    // A table that the back end makes has the same name in both, and fits only its own code.
    SpillwayBytes bytes = symbol_bytes(theirs, index);
    return bytes.data && section->bytes.data && bytes.size == section->bytes.size &&
                   !section->relocations.count &&
                   !memcmp(bytes.data, section->bytes.data, bytes.size)
               ? index
               : 0;
}

static void classify_data(Mixer *m) {
    foreach_item (section, m->ours->sections) {
        Part *part = &m->parts[section - m->ours->sections.items];
        if ((section->flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC)
            continue;
        part->shared = find_twin(m, section, part);
        if (!part->shared && section->flags & SHF_WRITE)
            part->obstacle =
                arena_format(m->arena, "it cannot share the data in %s", section->name);
    }
    foreach_item (symbol, m->ours->symbols) {
        if (in_section(m->ours, symbol) && symbol->type == STT_OBJECT &&
            symbol->binding != STB_LOCAL && !m->parts[symbol->section].shared)
            m->parts[symbol->section].obstacle =
                arena_format(m->arena, "it cannot share the variable %s", symbol->name);
    }
}

static bool may_call(const GuardedKernel *kernel, const char *name) {
    foreach_item (callee, kernel->callees) {
        if (!strcmp(*callee, name))
            return true;
    }
    return false;
}

// Extends `reached` by the section of a symbol that the kernel uses.
static const char *reach(Mixer *m, const GuardedKernel *kernel, const ElfSymbol *symbol,
                         IdList *reached) {
    const CodeObject *theirs = &m->guard->theirs;
    if (!in_section(m->ours, symbol)) {
        uint32_t twin = symbol->section ? 0 : find_symbol(theirs, symbol->name);
        return twin && !theirs->elf.symbols.items[twin].section
                   ? NULL
                   : arena_format(m->arena, "it needs the symbol %s", symbol->name);
    }
    Part *part = &m->parts[symbol->section];
    uint32_t visitor = kernel - m->guard->kernels.items + 1;
    if (part->shared || part->obstacle || part->visitor == visitor)
        return part->obstacle;
    part->visitor = visitor;
    if (reached->count && m->ours->sections.items[symbol->section].flags & SHF_EXECINSTR &&
        !may_call(kernel, m->ours->symbols.items[part->named].name))
        return "it takes the address of a function";
    PUSH(m->arena, *reached, symbol->section);
    return NULL;
}

// Whether the descriptor finds the code by the kernel's symbol, and so follows when that moves.
static bool has_movable_entry(const CodeObject *object, const ObjectKernel *kernel) {
    return kernel->entry && object->elf.symbols.items[kernel->entry].binding != STB_LOCAL &&
           in_section(&object->elf, &object->elf.symbols.items[kernel->entry]);
}

static const char *bring_kernel(Mixer *m, const GuardedKernel *kernel) {
    if (!has_movable_entry(&m->guard->theirs, kernel->theirs))
        return "its symbol is local";
    IdList reached = {0};
    const char *obstacle = reach(m, kernel, &m->ours->symbols.items[kernel->ours->entry], &reached);
    for (uint32_t i = 0; i < reached.count; i++) {
        foreach_item (relocation, m->ours->sections.items[reached.items[i]].relocations) {
            if (!obstacle)
                obstacle = reach(m, kernel, &m->ours->symbols.items[relocation->symbol], &reached);
        }
    }
    foreach_item (section, reached)
        m->parts[*section].needed |= !obstacle;
    return obstacle;
}

static uint32_t map_symbol(Mixer *m, uint32_t index) {
    ElfSymbol symbol = m->ours->symbols.items[index];
    if (m->symbols[index] || !in_section(m->ours, &symbol))
        return symbol.section ? m->symbols[index] : find_symbol(&m->guard->theirs, symbol.name);
    const Part *part = &m->parts[symbol.section];
    if (part->shared)
        return part->shared;
    symbol.section = part->number;
    symbol.binding = STB_LOCAL;
    symbol.other = STV_DEFAULT;
    if (symbol.type != STT_SECTION)
        symbol.name = part->needed ? arena_format(m->arena, "%s.spillway", symbol.name) : "";
    PUSH(m->arena, m->mixed.symbols, symbol);
    return m->symbols[index] = m->mixed.symbols.count - 1;
}

// Debug info would put dropped code at address 0, from where it reaches into live code. It stays
// then, but nothing leads to it.
static void drop_contents(const Mixer *m, ElfSection *section) {
    section->relocations.count = 0;
    if (m->has_debug_info && section->flags & SHF_EXECINSTR)
        return;
    section->flags |= SHF_EXCLUDE;
    section->bytes.size = 0;
}

static void append_section(Mixer *m, uint32_t index) {
    ElfSection section = m->ours->sections.items[index];
    if (section.type != SHT_PROGBITS && section.type != SHT_NOBITS)
        return;
    Part *part = &m->parts[index];
    part->needed |= !strncmp(section.name, ".debug_", strlen(".debug_"));
    section.flags &= ~(uint64_t)(SHF_GROUP | SHF_LINK_ORDER);
    section.link = 0;
    if (!part->needed)
        drop_contents(m, &section);
    part->number = m->mixed.sections.count;
    PUSH(m->arena, m->mixed.sections, section);
}

// Our ".text" holds only the padding that keeps the prefetcher inside the code, so it goes last.
static void append_sections(Mixer *m) {
    uint32_t padding = 0;
    for (uint32_t i = 1; i < m->ours->sections.count; i++) {
        if (!strcmp(m->ours->sections.items[i].name, ".text") && !m->parts[i].named_count)
            padding = i;
        else
            append_section(m, i);
    }
    m->parts[padding].needed = padding;
    append_section(m, padding);
}

static void move_kernel(Mixer *m, const GuardedKernel *kernel, const Part *their_parts) {
    ElfSymbol *entry = &m->mixed.symbols.items[kernel->theirs->entry];
    const ElfSymbol *ours = &m->ours->symbols.items[kernel->ours->entry];
    if (their_parts[entry->section].named_count == 1 &&
        m->mixed.sections.items[entry->section].bytes.size == entry->size)
        drop_contents(m, &m->mixed.sections.items[entry->section]);
    entry->section = m->parts[ours->section].number;
    entry->value = ours->value;
    entry->size = ours->size;
    m->symbols[kernel->ours->entry] = kernel->theirs->entry;

    const ElfSymbol *symbol = &m->mixed.symbols.items[kernel->theirs->descriptor_symbol];
    SpillwayBytes *home = &m->mixed.sections.items[symbol->section].bytes;
    if (home->data == m->guard->theirs.elf.sections.items[symbol->section].bytes.data)
        home->data = DUPLICATE(m->arena, char, home->data, home->size);
    Descriptor descriptor = kernel->ours->descriptor;
    descriptor.kernarg_bytes = kernel->theirs->descriptor.kernarg_bytes;
    memcpy((char *)home->data + symbol->value, &descriptor, sizeof descriptor);
}

static void update_metadata(Mixer *m) {
    const Guard *guard = m->guard;
    Fields *figures = NEW(m->arena, Fields, guard->kernels.count), *next = figures;
    foreach_item (kernel, guard->kernels) {
        for (uint32_t i = 0; kernel->ruling == RULING_TAKEN && i < kernel->ours->fields.count;
             i++) {
            if (is_resource_key(kernel->ours->fields.items[i].key))
                PUSH(m->arena, *next, kernel->ours->fields.items[i]);
        }
        next++;
    }
    foreach_item (section, m->mixed.sections) {
        if (section->metadata.count)
            section->bytes = write_metadata_note(
                m->arena, bridge_edit_metadata(m->arena, section->metadata.items[0], figures));
    }
}

static const char *check_their_file(const ElfFile *file) {
    uint32_t notes = 0;
    foreach_item (section, file->sections) {
        notes += section->metadata.count;
        if (section->type == SHT_REL || section->type == SHT_SYMTAB_SHNDX)
            return "the compiler's object has an unusual layout";
    }
    return notes == 1 ? NULL : "the compiler's object was put together from several";
}

static void build_mixed_file(Mixer *m) {
    const ElfFile *theirs = &m->guard->theirs.elf;
    m->mixed = *theirs;
    m->mixed.sections.items =
        DUPLICATE(m->arena, ElfSection, theirs->sections.items, theirs->sections.count);
    m->mixed.sections.capacity = theirs->sections.count;
    m->mixed.symbols.items =
        DUPLICATE(m->arena, ElfSymbol, theirs->symbols.items, theirs->symbols.count);
    m->mixed.symbols.capacity = theirs->symbols.count;
    append_sections(m);
    const Part *their_parts = find_parts(m->arena, theirs);
    foreach_item (kernel, m->guard->kernels) {
        if (kernel->ruling == RULING_TAKEN)
            move_kernel(m, kernel, their_parts);
    }
    for (uint32_t i = 1; i < m->ours->sections.count; i++) {
        if (!m->parts[i].needed)
            continue;
        if (m->parts[i].named_count) // so that a profiler can name a callee
            map_symbol(m, m->parts[i].named);
        foreach_item (relocation, m->mixed.sections.items[m->parts[i].number].relocations)
            relocation->symbol = map_symbol(m, relocation->symbol);
    }
    update_metadata(m);
}

SpillwayBytes mix_objects(Guard *guard) {
    Mixer m = {.guard = guard,
               .arena = guard->arena,
               .ours = &guard->ours.elf,
               .has_debug_info = has_debug_info(&guard->theirs),
               .parts = find_parts(guard->arena, &guard->ours.elf),
               .symbols = NEW(guard->arena, uint32_t, guard->ours.elf.symbols.count)};
    classify_data(&m);
    foreach_item (kernel, guard->kernels) {
        const char *obstacle = kernel->ruling == RULING_TAKEN ? bring_kernel(&m, kernel) : NULL;
        if (obstacle)
            decide(kernel, RULING_INSEPARABLE, obstacle);
    }
    if (!overrule(guard, RULING_TAKEN, RULING_INSEPARABLE, check_their_file(&guard->theirs.elf)))
        return (SpillwayBytes){0};
    build_mixed_file(&m);
    SpillwayBytes mixed = write_elf(m.arena, &m.mixed);
    overrule(guard, RULING_TAKEN, RULING_INSEPARABLE,
             mixed.data ? NULL : "the file has too many sections");
    return mixed;
}
