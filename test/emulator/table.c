#include "common/tool.h"
#include "emulator/instruction.h"

#include <fnmatch.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

// The linker's names for the ends of the section.
extern const Opcode *const first_opcode[] __asm__("__start_opcodes");
extern const Opcode *const end_of_opcodes[] __asm__("__stop_opcodes");

static bool matches(const char *patterns, const char *name) {
    while (*patterns) {
        char pattern[64] = {0};
        size_t length = strcspn(patterns, " ");
        if (!strncmp(patterns, name, strcspn(patterns, " *?[")) &&
            !fnmatch(memcpy(pattern, patterns, length), name, 0))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static const Opcode *search_table(const char *name) {
    const Opcode *found = NULL;
    for (const Opcode *const *entry = first_opcode; entry != end_of_opcodes; entry++) {
        if (!matches((*entry)->names, name))
            continue;
        if (found) // the linker decides the order, so none may win by it
            tool_fail("%s matches both '%s' and '%s'", name, found->names, (*entry)->names);
        found = *entry;
    }
    return found;
}

const Opcode *find_opcode(const char *name) {
    static struct hsearch_data known;
    if (!known.table && !hcreate_r(1 << 13, &known))
        tool_fail("out of memory");
    ENTRY *entry;
    if (!hsearch_r((ENTRY){(char *)name, NULL}, FIND, &entry, &known) &&
        !hsearch_r((ENTRY){strdup(name), (void *)search_table(name)}, ENTER, &entry, &known))
        tool_fail("too many different opcodes");
    return entry->data;
}
