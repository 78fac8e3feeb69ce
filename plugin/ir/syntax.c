#include "ir/syntax.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

const Keyword unit_words[] = {
    {"salu", UNIT_SALU}, {"valu", UNIT_VALU}, {"matrix", UNIT_MATRIX}, {"smem", UNIT_SMEM},
    {"vmem", UNIT_VMEM}, {"lds", UNIT_LDS},   {"trans", UNIT_TRANS},   {NULL, 0},
};

const Keyword instr_flag_words[] = {
    {"per-thread", INSTR_PER_THREAD},
    {"cross-thread", INSTR_CROSS_THREAD},
    {"repeatable", INSTR_REPEATABLE},
    {"copy", INSTR_COPY},
    {"load", INSTR_LOAD},
    {"store", INSTR_STORE},
    {"ordered", INSTR_ORDERED},
    {"wall", INSTR_WALL},
    {"terminator", INSTR_TERMINATOR},
    {"call", INSTR_CALL},
    {"asm", INSTR_ASM},
    {"narrows-exec", INSTR_NARROWS_EXEC},
    {"restores-exec", INSTR_RESTORES_EXEC},
    {"whole-wave", INSTR_WHOLE_WAVE},
    {"hand-scheduled", INSTR_HAND_SCHEDULED},
    {"frame-index", INSTR_FRAME_INDEX},
    {"keep-alive", INSTR_KEEP_ALIVE},
    {"dual-issue", INSTR_DUAL_ISSUE},
    {"dual-second", INSTR_DUAL_SECOND},
    {"barrier", INSTR_BARRIER},
    {"in-flight", INSTR_IN_FLIGHT},
    {NULL, 0},
};

const Keyword operand_mark_words[] = {
    {"def", OPERAND_DEF},          {"undef", OPERAND_UNDEF},
    {"tied", OPERAND_TIED},        {"early-clobber", OPERAND_EARLY_CLOBBER},
    {"mask", OPERAND_THREAD_MASK}, {NULL, 0},
};

const Keyword fact_switch_words[] = {
    {"kernel", offsetof(Facts, kernel)},
    {"xnack", offsetof(Facts, xnack)},
    {"cu-mode", offsetof(Facts, cu_mode)},
    {"dynamic-lds", offsetof(Facts, dynamic_lds)},
    {NULL, 0},
};

const Keyword fact_mask_words[] = {
    {"clobbered-vgprs", offsetof(Facts, clobbered_vgprs)},
    {"saved-vgprs", offsetof(Facts, saved_vgprs)},
    {NULL, 0},
};

const NumericFact numeric_facts[] = {
    {"wave-size", offsetof(Facts, wave_size), 64},
    {"min-group-size", offsetof(Facts, min_group_size), 1 << 16},
    {"max-group-size", offsetof(Facts, max_group_size), 1 << 16},
    {"min-waves", offsetof(Facts, min_waves), 1 << 16},
    {"max-waves", offsetof(Facts, max_waves), 1 << 16},
    {"num-vgpr", offsetof(Facts, num_vgpr), 1 << 16},
    {"lds-bytes", offsetof(Facts, lds_bytes), 1 << 30},
    {"dynamic-lds-bytes", offsetof(Facts, dynamic_lds_bytes), 1 << 30},
    {"vgpr-block", offsetof(Facts, vgpr_block), 32},
    {"sgprs", offsetof(Facts, allocatable[FILE_SGPR]), 1 << 16},
    {"vgprs", offsetof(Facts, allocatable[FILE_VGPR]), 1 << 16},
    {"agprs", offsetof(Facts, allocatable[FILE_AGPR]), 1 << 16},
    {"callee-vgprs", offsetof(Facts, callee_vgprs), 1 << 16},
    {"call-clobbers", offsetof(Facts, call_clobbers), 1 << 16},
    {"branch-reach", offsetof(Facts, branch_reach), UINT32_MAX},
    {"max-clause", offsetof(Facts, max_clause), 1 << 16},
    {NULL, 0, 0},
};

UnitDefaults unit_defaults(Unit unit) {
    static const UnitDefaults defaults[UNIT_COUNT] = {
        [UNIT_NONE] = {.size = 0, .latency = 0, .slots = 0},
        [UNIT_SALU] = {.size = 4, .latency = 1, .slots = 1},
        [UNIT_VALU] = {.size = 4, .latency = 1, .slots = 1, .per_thread = true},
        [UNIT_MATRIX] = {.size = 8, .latency = 8, .slots = 8, .per_thread = true},
        [UNIT_SMEM] = {.size = 8, .latency = 0, .slots = 1},
        [UNIT_VMEM] = {.size = 8, .latency = 0, .slots = 1, .per_thread = true},
        [UNIT_LDS] = {.size = 8, .latency = 0, .slots = 1, .per_thread = true},
        [UNIT_TRANS] = {.size = 4, .latency = 10, .slots = 4, .per_thread = true},
    };
    return defaults[unit < UNIT_COUNT ? unit : UNIT_NONE];
}

MemoryParts default_reads(uint32_t instr_flags) {
    return (instr_flags & (INSTR_LOAD | INSTR_REPEATABLE)) == INSTR_LOAD ? ALL_MEMORY : 0;
}

MemoryParts default_writes(uint32_t instr_flags) {
    return instr_flags & INSTR_STORE ? ALL_MEMORY : 0;
}

unsigned default_align(const Reg *reg) {
    int words = count_words(reg->lanes);
    if (reg->file != FILE_SGPR || words < 2)
        return 1;
    return words == 2 ? 2 : 4;
}

// The change is this thread's alone, so the host's other threads never see it.
static locale_t enter_c_locale(void) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    if (!c_locale)
        abort(); // out of memory, as in the arena
    return uselocale(c_locale);
}

static void leave_c_locale(locale_t outer) {
    freelocale(uselocale(outer));
}

void write_real(char text[REAL_BYTES], double value) {
    locale_t outer = enter_c_locale();
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, REAL_BYTES, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    leave_c_locale(outer);
}

bool read_real(const char *text, double *value) {
    locale_t outer = enter_c_locale();
    char *end;
    *value = strtod(text, &end);
    leave_c_locale(outer);
    return end != text && !*end;
}
