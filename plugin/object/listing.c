#include "object/listing.h"

enum { LONGEST_LINE = 256 };

LLVMDisasmContextRef new_disassembler(const char *processor, int wave_size) {
    return LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", processor,
                                       wave_size == 32 ? "+wavefrontsize32" : "+wavefrontsize64",
                                       NULL, 0, NULL, NULL);
}

bool disassemble(Arena *arena, LLVMDisasmContextRef disassembler, SpillwayBytes code,
                 CodeListing *listing) {
    *listing = (CodeListing){0};
    for (size_t offset = 0, size; offset < code.size; offset += size) {
        char line[LONGEST_LINE];
        size = LLVMDisasmInstruction(disassembler, (uint8_t *)code.data + offset,
                                     code.size - offset, offset, line, sizeof line);
        if (!size)
            return false;
        const char *start = line + strspn(line, "\t ");
        char *text = arena_string(arena, start, strlen(start));
        char *end = text + strcspn(text, " ");
        ListedInstr instr = {.offset = offset, .mnemonic = text, .operands = end + (*end != '\0')};
        *end = '\0';
        memcpy(instr.words, code.data + offset, MIN(size, sizeof instr.words));
        PUSH(arena, *listing, instr);
    }
    return true;
}
