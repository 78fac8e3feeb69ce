#include "target/dual_issue.h"

enum { MOST_SCALAR_SOURCES = 2, SHORT_ENCODING = 4 };

static const Operand *vgpr_in_slot(const Function *function, const Instr *instr, int slot) {
    foreach_operand (operand, instr) {
        if (operand->slot == slot)
            return reg_of(function, operand)->file == FILE_VGPR ? operand : NULL;
    }
    return NULL;
}

static bool depends_on(const Instr *second, const Instr *first) {
    foreach_def (def, first) {
        foreach_operand (operand, second) {
            if (operand->reg == def->reg && operand->lanes & def->lanes)
                return true;
        }
    }
    return false;
}

// The last immediate of an instruction that is longer than its encoding.
static const Immediate *literal_of(const Instr *instr) {
    return instr->size > SHORT_ENCODING && instr->immediate_count
               ? &instr->immediates[instr->immediate_count - 1]
               : NULL;
}

// Both share one literal, and two scalar sources of any kind.
static bool fit_one_encoding(const Function *function, const Instr *const pair[2]) {
    const Immediate *first = literal_of(pair[0]), *second = literal_of(pair[1]);
    int scalars = first || second;
    const Operand *last = NULL;
    for (int i = 0; i < 2; i++) {
        foreach_use (use, pair[i]) {
            const Reg *reg = reg_of(function, use);
            if (is_vector(reg) || reg->flags & REG_RESERVED)
                continue;
            scalars += !last || last->reg != use->reg || last->lanes != use->lanes;
            last = use;
        }
    }
    return scalars <= MOST_SCALAR_SOURCES && !(first && second && first->value != second->value);
}

int rules_for_pair(const Function *function, const Instr *first, const Instr *second,
                   BankRule rules[MOST_BANK_RULES]) {
    static const int banks_by_slot[MOST_BANK_RULES] = {2, 4, 4, 2};
    uint32_t both = first->flags & second->flags;
    if ((both & (INSTR_DUAL_ISSUE | INSTR_DUAL_SECOND)) != INSTR_DUAL_ISSUE ||
        depends_on(second, first) || !fit_one_encoding(function, (const Instr *[]){first, second}))
        return -1;
    int count = 0;
    for (int slot = 0; slot < MOST_BANK_RULES; slot++) {
        const Operand *a = vgpr_in_slot(function, first, slot);
        const Operand *b = vgpr_in_slot(function, second, slot);
        if (!a || !b)
            continue;
        BankRule rule = {{a->reg, b->reg},
                         {__builtin_ctzll(a->lanes) / 2, __builtin_ctzll(b->lanes) / 2},
                         banks_by_slot[slot]};
        if (a->reg != b->reg)
            rules[count++] = rule;
        else if ((rule.words[0] - rule.words[1]) % rule.banks == 0)
            return -1;
    }
    return count;
}

bool can_pair(const Function *function, const Instr *first, const Instr *second) {
    BankRule rules[MOST_BANK_RULES];
    int count = rules_for_pair(function, first, second, rules);
    for (const BankRule *rule = rules; rule < rules + MAX(count, 0); rule++) {
        int a = function->regs.items[rule->regs[0]].hint,
            b = function->regs.items[rule->regs[1]].hint;
        if (a && b && (a + rule->words[0] - b - rule->words[1]) % rule->banks == 0)
            return false;
    }
    return count >= 0;
}
