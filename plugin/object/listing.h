// The instructions of one function of a code object, as the disassembler prints them.
#ifndef SPILLWAY_OBJECT_LISTING_H
#define SPILLWAY_OBJECT_LISTING_H

#include "object/code_object.h"

#include <llvm-c/Disassembler.h>

typedef struct {
    uint32_t offset;   // from the function's start
    uint32_t words[2]; // its first; a shorter one has zero
    const char *mnemonic, *operands;
} ListedInstr;
typedef LIST(ListedInstr) CodeListing;

// Returns NULL for a processor that LLVM cannot disassemble.
LLVMDisasmContextRef new_disassembler(const char *processor, int wave_size);
// Returns false if some bytes are no instruction.
bool disassemble(Arena *arena, LLVMDisasmContextRef disassembler, SpillwayBytes code,
                 CodeListing *listing);

#endif
