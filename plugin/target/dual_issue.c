#include "target/dual_issue.h"

#include <string.h>

enum { MOST_SCALAR_SOURCES = 2 };
// The VGPR fields of one half of a dual instruction.
enum { FIELD_RESULT, FIELD_FIRST, FIELD_SECOND, FIELD_ADDEND };

bool has_short_form(const char *name, const Operand *operands, size_t operand_count,
                    const Immediate *immediates, size_t immediate_count) {
    if (!strstr(name, "_e64"))
        return true;
    bool has_modifiers = strstr(name, "_F32"); // one ahead of each source
    int first = has_modifiers ? 2 : 1, second = 2 * first;
    for (const Immediate *each = immediates; each < immediates + immediate_count; each++) {
        if (each->value && each->slot != first && each->slot != second)
            return false;
    }
    // A shift has no twin with its sources the other way round.
    for (size_t i = 0; strstr(name, "LSHL") && i < operand_count; i++) {
        if (operands[i].slot == second)
            return true;
    }
    return !strstr(name, "LSHL");
}

// The second field takes only a VGPR, so LLVM turns the sources round if need be.
static void find_fields(const Function *function, const Instr *instr,
                        const Operand *fields[MOST_BANK_RULES]) {
    int sources = instr->immediate_count, next = FIELD_FIRST;
    foreach_operand (operand, instr) {
        const Reg *reg = reg_of(function, operand);
        sources += !is_def(operand) && !(reg->flags & REG_RESERVED);
        if (reg->file != FILE_VGPR || operand->flags & OPERAND_TIED)
            continue;
        int field = is_def(operand)                 ? FIELD_RESULT
                    : operand->slot == FIELD_ADDEND ? FIELD_ADDEND
                                                    : next++;
        fields[MIN(field, FIELD_ADDEND)] = operand;
    }
    if (sources > 1 && !fields[FIELD_SECOND] && !fields[FIELD_ADDEND]) {
        fields[FIELD_SECOND] = fields[FIELD_FIRST];
        fields[FIELD_FIRST] = NULL;
    }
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

static bool is_inline_constant(int32_t value) {
    enum { MANTISSA = 0x7fffff, HALF = 0x3f000000, FOUR = 0x40800000 };
    int32_t magnitude = value & INT32_MAX;
    return (value >= -16 && value <= 64) ||
           (!(value & MANTISSA) && magnitude >= HALF && magnitude <= FOUR);
}

static const Immediate *literal_of(const Instr *instr) {
    for (int i = 0; i < instr->immediate_count; i++) {
        if (!is_inline_constant((int32_t)instr->immediates[i].value))
            return &instr->immediates[i];
    }
    return NULL;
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
    static const int banks_by_field[MOST_BANK_RULES] = {2, 4, 4, 2};
    uint32_t both = first->flags & second->flags;
    if ((both & (INSTR_DUAL_ISSUE | INSTR_DUAL_SECOND)) != INSTR_DUAL_ISSUE ||
        depends_on(second, first) || !fit_one_encoding(function, (const Instr *[]){first, second}))
        return -1;
    int count = 0;
    const Operand *fields[2][MOST_BANK_RULES] = {0};
    find_fields(function, first, fields[0]);
    find_fields(function, second, fields[1]);
    for (int field = 0; field < MOST_BANK_RULES; field++) {
        const Operand *a = fields[0][field], *b = fields[1][field];
        if (!a || !b)
            continue;
        BankRule rule = {{a->reg, b->reg},
                         {__builtin_ctzll(a->lanes) / 2, __builtin_ctzll(b->lanes) / 2},
                         banks_by_field[field]};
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
