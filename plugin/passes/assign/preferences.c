#include "passes/assign/preferences.h"

#include "target/dual_issue.h"

static void add_preference(Arena *arena, Preferences *preferences, const uint32_t regs[2],
                           int offset, int banks, double weight) {
    for (int side = 0; side < 2; side++, offset = -offset) {
        PUSH(arena, preferences->all,
             (Preference){regs[!side], preferences->first[regs[side]], offset, banks,
                          (float)weight});
        preferences->first[regs[side]] = preferences->all.count - 1;
    }
}

static int first_word(const Operand *operand) {
    return __builtin_ctzll(operand->lanes) / 2;
}

static bool is_copy_within_file(const Function *function, const Instr *instr) {
    return instr->flags & INSTR_COPY && instr->operand_count == 2 &&
           reg_of(function, instr->operands)->file == reg_of(function, instr->operands + 1)->file;
}

bool is_coalesced(const Function *function, const Instr *instr) {
    if (!is_copy_within_file(function, instr))
        return false;
    const Operand *to = instr->operands, *from = to + 1;
    const Reg *a = reg_of(function, to), *b = reg_of(function, from);
    return a->hint && b->hint && !is_half(a) && !is_half(b) &&
           a->hint + first_word(to) == b->hint + first_word(from);
}

Preferences find_preferences(Arena *arena, const Function *function, RegFile file) {
    Preferences preferences = {.first = NEW(arena, uint32_t, function->regs.count)};
    PUSH(arena, preferences.all, (Preference){0});
    foreach_block (block, function) {
        const Instr *single = NULL; // LLVM pairs neighbours from the top
        foreach_instr (instr, block) {
            const Operand *to = instr->operands;
            if (is_copy_within_file(function, instr) && reg_of(function, to)->file == file)
                add_preference(arena, &preferences, (uint32_t[]){to->reg, to[1].reg},
                               first_word(to + 1) - first_word(to), 0,
                               block->frequency * count_words(to->lanes));
            if (file != FILE_VGPR || (instr->unit == UNIT_NONE && !instr->size))
                continue;
            BankRule rules[MOST_BANK_RULES];
            int count = single ? rules_for_pair(function, single, instr, rules) : -1;
            for (const BankRule *rule = rules; rule < rules + MAX(count, 0); rule++)
                add_preference(arena, &preferences, rule->regs, rule->words[1] - rule->words[0],
                               rule->banks, block->frequency);
            single = count < 0 && instr->flags & INSTR_DUAL_ISSUE ? instr : NULL;
        }
    }
    return preferences;
}
