// From gfx11 on, a wave of 32 issues two neighbouring vector instructions as one, if their
// registers lie in different banks.
#ifndef SPILLWAY_TARGET_DUAL_ISSUE_H
#define SPILLWAY_TARGET_DUAL_ISSUE_H

#include "ir/ir.h"

// The two VGPRs must differ modulo `banks`.
typedef struct {
    uint32_t regs[2];
    int words[2]; // within those registers
    int banks;
} BankRule;

enum { MOST_BANK_RULES = 4 };

// Of an opcode that can issue in pairs: whether these operands let it have the encoding for that.
bool has_short_form(const char *name, const Operand *operands, size_t operand_count,
                    const Immediate *immediates, size_t immediate_count);

// Fills in what their registers must obey, and returns the number of rules; or -1 if they cannot
// issue together whatever registers they get.
int rules_for_pair(const Function *function, const Instr *first, const Instr *second,
                   BankRule rules[MOST_BANK_RULES]);

// Whether they can issue together, in the registers that have been assigned so far.
bool can_pair(const Function *function, const Instr *first, const Instr *second);

#endif
