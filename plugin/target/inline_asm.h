// What inline asm may do behind LLVM's back, as far as its text tells.
#ifndef SPILLWAY_TARGET_INLINE_ASM_H
#define SPILLWAY_TARGET_INLINE_ASM_H

#include <stdbool.h>

typedef struct {
    int statements;
    char mnemonic[48]; // of the first, in capitals
    bool plain;        // one instruction of vector arithmetic, on its operands alone
    bool may_load;     // some statement is not known to finish before the next
    bool counts_loads; // it may wait for all but some number of accesses
    bool crosses_threads;
    bool writes_mode, writes_exec;
} AsmEffects;

AsmEffects read_inline_asm(const char *text);

#endif
