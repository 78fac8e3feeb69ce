// Whether our code looks the same as theirs to the runtime, the host and other waves.
#include "guard/guard.h"

#include <elf.h>

#define RSRC1_FORWARD_PROGRESS (1U << 31)

// The bits of a descriptor that are modes. The rest count registers, or ask for what the code
// finds in its registers at the start.
#define RSRC1_MODES 0xfffffc00U // priority, rounding, denormals, IEEE, WGP, order of memory
#define RSRC2_MODES 0xff006040U // traps and exceptions
enum {
    RSRC3_TG_SPLIT = 1 << 16,
    PROPERTY_MODES = 3 << 10, // wave size, dynamic stack
};

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static const char *compare_field(Arena *arena, const Field *theirs, Fields ours) {
    const char *value = find_field(ours, theirs->key);
    const char *last = strrchr(theirs->key, '.');
    if (!value && last && !strcmp(last, ".access")) // its name since LLVM 18, if it is inferred
        value = find_field(ours, arena_format(arena, "%.*s.actual_access",
                                              (int)(last - theirs->key), theirs->key));
    if (!strcmp(value ? value : "false", theirs->value))
        return NULL;
    return arena_format(arena, "%s would be %s, not %s", theirs->key, value ? value : "missing",
                        theirs->value);
}

const char *compare_files(const Guard *guard) {
    const CodeObject *theirs = &guard->theirs, *ours = &guard->ours;
    if (ours->version != theirs->version)
        return arena_format(guard->arena, "the code object's version would be %d, not %d",
                            ours->version, theirs->version);
    foreach_item (field, theirs->fields) {
        const char *difference = compare_field(guard->arena, field, ours->fields);
        if (difference)
            return difference;
    }
    if (ours->elf.flags != theirs->elf.flags || ours->fields.count != theirs->fields.count)
        return "the code object's flags or metadata would differ";
    if (has_debug_info(theirs) && !has_debug_info(ours))
        return "its debug info would be lost";
    return NULL;
}

static const char *find_unmatched_symbol(const CodeObject *object, const CodeObject *other) {
    foreach_item (symbol, object->elf.symbols) {
        if (symbol->binding == STB_LOCAL)
            continue;
        const ElfSymbol *twin = &other->elf.symbols.items[find_symbol(other, symbol->name)];
        if (twin->binding != symbol->binding || twin->type != symbol->type ||
            twin->other != symbol->other || !twin->section != !symbol->section ||
            (symbol->type == STT_OBJECT && twin->size != symbol->size))
            return symbol->name;
    }
    return NULL;
}

const char *compare_symbols(const Guard *guard) {
    const char *name = find_unmatched_symbol(&guard->theirs, &guard->ours);
    name = name ? name : find_unmatched_symbol(&guard->ours, &guard->theirs);
    if (name)
        return arena_format(guard->arena, "the symbol %s would differ", name);
    // Which registers a call preserves changes between versions of LLVM.
    foreach_item (symbol, guard->ours.elf.symbols) {
        bool function = symbol->type == STT_FUNC && !find_kernel(&guard->ours, symbol->name);
        if (symbol->binding != STB_LOCAL && (function || symbol->section == SHN_UNDEF))
            return arena_format(guard->arena, "%s is shared with other files", symbol->name);
    }
    return NULL;
}

static const char *argument_field(Arena *arena, Fields fields, unsigned index, const char *key) {
    const char *value = find_field(fields, arena_format(arena, ".args[%u].%s", index, key));
    return value ? value : "";
}

// The hidden ones come last.
static unsigned count_explicit_arguments(Arena *arena, Fields fields) {
    unsigned count = 0;
    for (const char *kind; *(kind = argument_field(arena, fields, count, "value_kind")); count++) {
        if (starts_with(kind, "hidden_"))
            break;
    }
    return count;
}

// The runtime fills in all that they list, so ours may do with fewer.
static const char *compare_hidden_arguments(Arena *arena, Fields theirs, Fields ours,
                                            unsigned first) {
    const char *kind;
    for (unsigned i = first; *(kind = argument_field(arena, ours, i, "value_kind")); i++) {
        const char *offset = argument_field(arena, ours, i, "offset"), *other;
        unsigned twin = first;
        while (*(other = argument_field(arena, theirs, twin, "offset")) &&
               strcmp(other, offset) != 0)
            twin++;
        if (strcmp(kind, "hidden_none") != 0 &&
            strcmp(kind, argument_field(arena, theirs, twin, "value_kind")) != 0)
            return arena_format(arena, "it would gain the argument %s", kind);
    }
    return NULL;
}

static const char *compare_metadata(Arena *arena, Fields theirs, Fields ours) {
    unsigned explicit = count_explicit_arguments(arena, theirs);
    foreach_item (field, theirs) {
        bool hidden = starts_with(field->key, ".args[") &&
                      strtoul(field->key + strlen(".args["), NULL, 10) >= explicit;
        if (hidden || is_resource_key(field->key) || !strcmp(field->key, ".kernarg_segment_size"))
            continue;
        const char *difference = compare_field(arena, field, ours);
        if (difference)
            return difference;
    }
    return compare_hidden_arguments(arena, theirs, ours, explicit);
}

const char *compare_interfaces(const Guard *guard, const GuardedKernel *kernel) {
    const Descriptor *theirs = &kernel->theirs->descriptor, *ours = &kernel->ours->descriptor;
    const char *difference =
        compare_metadata(guard->arena, kernel->theirs->fields, kernel->ours->fields);
    if (difference)
        return difference;
    if (ours->kernarg_bytes > theirs->kernarg_bytes)
        return "its arguments would take more room";
    if ((ours->rsrc1 ^ theirs->rsrc1) & RSRC1_MODES ||
        (ours->rsrc2 ^ theirs->rsrc2) & RSRC2_MODES ||
        (ours->rsrc3 ^ theirs->rsrc3) & RSRC3_TG_SPLIT ||
        (ours->properties ^ theirs->properties) & PROPERTY_MODES)
        return "its descriptor would set other modes";
    return NULL;
}

void adopt_launch_settings(Guard *guard) {
    foreach_item (ours, guard->ours.kernels) {
        const ObjectKernel *theirs = find_kernel(&guard->theirs, ours->summary.figures.name);
        if (!theirs)
            continue;
        Descriptor *descriptor = &ours->descriptor;
        descriptor->rsrc1 ^=
            (descriptor->rsrc1 ^ theirs->descriptor.rsrc1) & RSRC1_FORWARD_PROGRESS;
        memcpy((char *)symbol_bytes(&guard->ours, ours->descriptor_symbol).data, descriptor,
               sizeof *descriptor);
    }
}

static bool is_atomic(const char *mnemonic) {
    static const char *const plain[] = {"ds_read",    "ds_write",    "ds_load",    "ds_store_",
                                        "ds_permute", "ds_bpermute", "ds_swizzle", "ds_nop"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (starts_with(mnemonic, plain[i]))
            return false;
    }
    return starts_with(mnemonic, "ds_") || strstr(mnemonic, "_atomic_");
}

// Its operation and scope. How it finds its address, and whether it returns a value, is no matter.
static const char *atomic_kind(Arena *arena, const ListedInstr *instr) {
    const char *name = strstr(instr->mnemonic, "atomic_");
    name = name ? name : instr->mnemonic;
    const char *returns = strstr(name, "_rtn"), *scope = strstr(instr->operands, " scope:");
    scope = scope ? scope : strstr(instr->operands, " sc1");
    return arena_format(arena, "%.*s%s%.*s", (int)(returns ? returns - name : (int)strlen(name)),
                        name, returns ? returns + strlen("_rtn") : "",
                        scope ? (int)strcspn(scope + 1, " ") + 1 : 0, scope ? scope : "");
}

static NameIndex list_atomics(Arena *arena, CodeListing listing) {
    NameIndex kinds = {0};
    foreach_item (instr, listing) {
        if (is_atomic(instr->mnemonic))
            PUSH(arena, kinds, (NameEntry){.name = atomic_kind(arena, instr)});
    }
    sort_names(kinds);
    return kinds;
}

const char *compare_atomics(Arena *arena, CodeListing theirs, CodeListing ours) {
    NameIndex before = list_atomics(arena, theirs), after = list_atomics(arena, ours);
    for (uint32_t i = 0; i < MAX(before.count, after.count); i++) {
        int order = i >= before.count  ? 1
                    : i >= after.count ? -1
                                       : compare_names(&before.items[i], &after.items[i]);
        if (order)
            return arena_format(arena, "its atomics would differ: it would %s %s",
                                order < 0 ? "lose one" : "gain one",
                                (order < 0 ? before : after).items[i].name);
    }
    return NULL;
}
