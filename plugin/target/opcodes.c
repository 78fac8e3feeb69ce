#include "target/opcodes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// LLVM 22's SIInstrFlags, which are in no installed header. test/lit/lower/opcodes.mir pins them.
enum {
    BIT_SALU = 0,
    BIT_VALU = 1,
    BIT_VINTRP = 13,
    BIT_DPP = 15,
    BIT_MUBUF = 17,
    BIT_MTBUF = 18,
    BIT_SMRD = 19,
    BIT_MIMG = 20,
    BIT_VIMAGE = 21,
    BIT_VSAMPLE = 22,
    BIT_EXP = 23,
    BIT_FLAT = 24,
    BIT_DS = 25,
    BIT_LDSDIR = 28,
    BIT_VINTERP = 29,
    BIT_WQM = 35,
};
#define FLAG(name) ((uint64_t)1 << BIT_##name)

enum {
    SPACE_GLOBAL = 1,
    SPACE_LDS = 3,
    SPACE_CONSTANT = 4,
    SPACE_SCRATCH = 5,
    SPACE_CONSTANT_32 = 6,
    SPACE_FIRST_BUFFER = 7,
    SPACE_LAST_BUFFER = 9,
};

// `patterns` are shell patterns, separated by '|'.
static bool matches(const char *name, const char *patterns) {
    char pattern[48];
    for (size_t length; *patterns; patterns += length + (patterns[length] == '|')) {
        length = strcspn(patterns, "|");
        if (*patterns != '*' && strncmp(name, patterns, strcspn(patterns, "*?[|")) != 0)
            continue;
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if (!fnmatch(pattern, name, 0))
            return true;
    }
    return false;
}

static Unit unit_of(const char *name, uint64_t flags) {
    if (flags & FLAG(SMRD))
        return UNIT_SMEM;
    if (flags & FLAG(DS))
        return UNIT_LDS;
    if (flags &
        (FLAG(MUBUF) | FLAG(MTBUF) | FLAG(MIMG) | FLAG(VIMAGE) | FLAG(VSAMPLE) | FLAG(FLAT)))
        return UNIT_VMEM;
    if (matches(name, "V_MFMA*|V_SMFMAC*|V_WMMA*|V_SWMMAC*"))
        return UNIT_MATRIX;
    if (flags & (FLAG(VALU) | FLAG(EXP) | FLAG(LDSDIR)))
        return UNIT_VALU;
    return flags & FLAG(SALU) ? UNIT_SALU : UNIT_NONE;
}

static uint32_t flags_of(const char *name, uint64_t flags, Unit unit) {
    uint32_t result = 0;
    if (flags & (FLAG(DPP) | FLAG(VINTRP) | FLAG(VINTERP) | FLAG(LDSDIR) | FLAG(WQM)) ||
        unit == UNIT_MATRIX ||
        matches(name,
                "V_READLANE*|V_READFIRSTLANE*|V_WRITELANE*|V_PERMLANE*|V_SET_INACTIVE*|*_DPP_*"
                "|DS_*PERMUTE*|DS_SWIZZLE*|*_LOAD_TR*|DS_READ_*_TR_*"))
        result |= INSTR_CROSS_THREAD;
    if (flags & (FLAG(LDSDIR) | FLAG(VINTERP) | FLAG(VINTRP)) ||
        matches(name, "WQM|SOFT_WQM|*STRICT_W*|V_SET_INACTIVE*|SI_INIT_*|SI_WHOLE_WAVE_*|SI_KILL_*"
                      "|SI_DEMOTE_*|SI_PS_LIVE|SI_LIVE_MASK"))
        result |= INSTR_WHOLE_WAVE | INSTR_CROSS_THREAD;
    if (matches(name, "SCHED_BARRIER|SCHED_GROUP_BARRIER|IGLP_OPT"))
        result |= INSTR_HAND_SCHEDULED;
    // Exports are grouped by LLVM for the hardware's sake, and the others become writes of exec.
    if (flags & FLAG(EXP) || matches(name, "SI_INIT_*|SI_WHOLE_WAVE_*|ADJCALLSTACK*"))
        result |= INSTR_WALL;
    return result;
}

// LLVM lowers control flow to these, and to nothing else.
static uint32_t exec_flags_of(const char *name) {
    if (matches(name, "S_OR_B32|S_OR_B64|S_OR_B??_term|S_OR_SAVEEXEC_B??"))
        return INSTR_RESTORES_EXEC;
    return matches(name, "S_MOV_B??_term|S_XOR_B??_term|S_AND_B??_term|S_ANDN2_B??_term"
                         "|S_AND_SAVEEXEC_B??|S_AND_SAVEEXEC_B??_term")
               ? INSTR_NARROWS_EXEC
               : 0;
}

static Role role_of(const char *name) {
    static const char *const patterns[] = {
        [ROLE_MASKING_AND] = "S_AND_B32|S_AND_B64",
        [ROLE_SCALAR_SPILL] = "SI_SPILL_S[0-9]*_SAVE",
        [ROLE_VECTOR_SPILL] = "SI_SPILL_*_SAVE",
        [ROLE_WAIT] = "S_WAITCNT|S_WAIT_LOADCNT*|S_WAIT_*DSCNT|S_WAIT_KMCNT|S_WAIT_SAMPLECNT",
        [ROLE_NOP] = "S_NOP",
        [ROLE_HINT] = "S_DELAY_ALU|S_CLAUSE",
        [ROLE_JUMP] = "S_SETPC_B64",
    };
    for (Role role = ROLE_NONE + 1; role < COUNT_OF(patterns); role++) {
        if (matches(name, patterns[role]))
            return role;
    }
    return ROLE_NONE;
}

Opcode classify_opcode(const char *name, uint64_t target_flags) {
    Opcode opcode = {.unit = unit_of(name, target_flags),
                     .exec_flags = exec_flags_of(name),
                     .mask_operand = -1,
                     .role = role_of(name)};
    opcode.flags = flags_of(name, target_flags, opcode.unit);
    // These reach registers, or an address, that their operands do not show.
    opcode.pure = !opcode.flags && opcode.unit != UNIT_NONE &&
                  !matches(name, "*_MOVREL*|*_INDIRECT_*|V_SWAP*|S_GETPC*|S_GETREG*");
    opcode.takes_derivatives = target_flags & FLAG(WQM);
    opcode.leads_pair =
        matches(name, "V_MOV_B32_*|V_CNDMASK_B32_*|V_FMA[ACM]*_F32*|V_MUL_*F32_*|V_ADD_F32_*"
                      "|V_SUB*_F32_*|V_M[AI][XN]_*F32_*|V_DOT2C_*");
    opcode.masks_by_vcc = matches(name, "V_CNDMASK_B*|V_ADDC_U32_*|V_SUBB_U32_*|V_SUBBREV_U32_*");
    if (opcode.masks_by_vcc && matches(name, "*_e64"))
        opcode.mask_operand = matches(name, "V_CNDMASK*") ? 5 : 4;
    if (opcode.role == ROLE_SCALAR_SPILL || opcode.role == ROLE_VECTOR_SPILL)
        opcode.spill_words = MAX(1, (int)strtol(name + strcspn(name, "123456789"), NULL, 10) / 32);
    return opcode;
}

int issue_slots(const Target *target, int latency) {
    enum { RDNA_PIPELINE = 4, SLOWEST = 32 };
    latency -= target->processor->family >= FAMILY_GFX10 ? RDNA_PIPELINE : 0;
    return MAX(1, MIN(latency, SLOWEST));
}

Counter counter_of(const Target *target, Unit unit) {
    if (unit == UNIT_VMEM)
        return COUNTER_VMEM;
    return unit == UNIT_SMEM && target->processor->family == FAMILY_GFX12 ? COUNTER_SMEM
                                                                          : COUNTER_LDS;
}

// A field with all bits set waits for nothing.
static int field(uint64_t value, int shift, int width) {
    int all = (1 << width) - 1, limit = (int)(value >> shift) & all;
    return limit == all ? -1 : limit;
}

void decode_wait(const Target *target, const char *name, uint64_t value, int *limits) {
    for (int counter = 0; counter < COUNTER_COUNT; counter++)
        limits[counter] = -1;
    Family family = target->processor->family;
    if (strstr(name, "CNT_DSCNT")) {
        limits[COUNTER_VMEM] = strstr(name, "LOAD") ? field(value, 8, 6) : -1;
        limits[COUNTER_LDS] = field(value, 0, 6);
    } else if (strcmp(name, "S_WAITCNT") != 0) {
        Counter counter = strstr(name, "KM") ? COUNTER_SMEM : COUNTER_VMEM;
        limits[strstr(name, "DS") ? COUNTER_LDS : counter] = (int)value;
    } else if (family >= FAMILY_GFX11) {
        limits[COUNTER_VMEM] = field(value, 10, 6);
        limits[COUNTER_LDS] = field(value, 4, 6);
    } else {
        limits[COUNTER_VMEM] = field((value & 0xf) | (value >> 10 & 0x30), 0, 6);
        limits[COUNTER_LDS] = field(value, 8, family == FAMILY_GFX10 ? 6 : 4);
    }
}

#define SELECT "V_CNDMASK_B32_e64"

static bool is_run_of_vgprs(const Function *function, const Operand *operand) {
    const Reg *reg = reg_of(function, operand);
    int first = __builtin_ctzll(operand->lanes);
    return reg->file == FILE_VGPR && !(reg->flags & REG_PHYSICAL) && first % 2 == 0 &&
           operand->lanes >> first == lanes_of_words((unsigned)count_words(operand->lanes));
}

bool is_selectable_copy(const Function *function, const Instr *instr) {
    const Operand *to = instr->operands, *from = to + 1;
    return function->facts.wave_size >= 32 && instr->operand_count == 2 &&
           (instr->flags & ~INSTR_DUAL_ISSUE) ==
               (INSTR_COPY | INSTR_PER_THREAD | INSTR_REPEATABLE) &&
           is_def(to) && !from->flags && is_run_of_vgprs(function, to) &&
           is_run_of_vgprs(function, from) && count_words(to->lanes) == count_words(from->lanes);
}

uint32_t add_select_mask(Function *function) {
    unsigned words = function->facts.wave_size / 32;
    return add_reg(
        function,
        (Reg){.lanes = lanes_of_words(words), .file = FILE_SGPR, .align = (uint8_t)words});
}

Instr *new_mask_setting(Function *function, uint32_t mask, bool full) {
    Lanes lanes = function->regs.items[mask].lanes;
    Instr *instr = instr_new(function, count_words(lanes) == 1 ? "S_MOV_B32" : "S_MOV_B64", 1);
    instr->operands[0] = (Operand){lanes, lanes, mask, 0, OPERAND_DEF};
    instr->flags = INSTR_REPEATABLE;
    instr->unit = UNIT_SALU;
    instr->size = 4;
    instr->latency = instr->slots = 1;
    mix_shape(instr, 1, full ? UINT64_MAX : 0);
    return instr;
}

static Operand word_of(const Operand *operand, int word, uint16_t slot) {
    Lanes lanes = lanes_of_words(1) << (__builtin_ctzll(operand->lanes) + 2 * word);
    return (Operand){lanes, lanes, operand->reg, slot, operand->flags & OPERAND_DEF};
}

Instr *new_select(Function *function, const Instr *if_empty, const Instr *if_full, uint32_t mask,
                  int word) {
    Lanes mask_lanes = function->regs.items[mask].lanes;
    Instr *instr = instr_new(function, SELECT, 4);
    instr->operands[0] = word_of(&if_full->operands[0], word, 0);
    instr->operands[1] = word_of(&if_empty->operands[1], word, 2);
    instr->operands[2] = word_of(&if_full->operands[1], word, 4);
    instr->operands[3] = (Operand){mask_lanes, mask_lanes, mask, 5, OPERAND_THREAD_MASK};
    instr->flags = if_full->flags & ~INSTR_COPY;
    instr->unit = UNIT_VALU;
    instr->size = 8;
    instr->latency = if_full->latency;
    instr->slots = 1;
    mix_shape(instr, 1, 0); // the sources' modifiers
    mix_shape(instr, 3, 0);
    return instr;
}

bool is_select(const Instr *instr) {
    return !strcmp(instr->name, SELECT);
}

bool sets_full_mask(const Instr *setting) {
    Instr full = {0};
    mix_shape(&full, 1, UINT64_MAX);
    return setting->shape == full.shape;
}

Reg classify_reg_class(bool amdgpu, const char *name, Lanes lanes) {
    if (!amdgpu) // its lane masks follow no pattern, so every register counts as one word
        return (Reg){.lanes = lanes_of_words(1),
                     .file = strncmp(name, "GR", 2) ? FILE_VGPR : FILE_SGPR,
                     .align = 1};
    // A class that may be either, AV, ends up in VGPRs while there are any.
    Reg reg = {.lanes = lanes, .file = FILE_SGPR, .align = 1};
    if (name[0] == 'V' || !strncmp(name, "AV", 2))
        reg.file = FILE_VGPR;
    else if (name[0] == 'A')
        reg.file = FILE_AGPR;
    int words = count_words(lanes);
    if (reg.file == FILE_SGPR && words > 1)
        reg.align = words > 2 ? 4 : 2;
    else if (words > 1 && strstr(name, "Align2"))
        reg.align = 2;
    return reg;
}

static bool strip_suffix(const char *name, size_t *length, const char *suffix) {
    size_t count = strlen(suffix);
    bool found = *length > count && !strncmp(name + *length - count, suffix, count);
    *length -= found ? count : 0;
    return found;
}

PhysicalPart classify_physical_part(bool amdgpu, const char *name) {
    Lanes word = lanes_of_words(1);
    PhysicalPart part = {
        {.lanes = word, .file = FILE_NONE, .align = 1, .flags = REG_PHYSICAL}, strlen(name), word};
    if (!amdgpu)
        return part;
    if (strip_suffix(name, &part.length, "_LO16"))
        part.lanes = 1;
    else if (strip_suffix(name, &part.length, "_HI16"))
        part.lanes = 2;
    if (matches(name, "EXEC_*|VCC_*")) {
        part.whole.lanes = lanes_of_words(2);
        if (strip_suffix(name, &part.length, "_HI"))
            part.lanes <<= 2;
        strip_suffix(name, &part.length, "_LO");
        part.whole.flags |= name[0] == 'E' ? REG_EXEC | REG_RESERVED : 0;
    } else if (matches(name, "[SVA]GPR[0-9]*")) {
        part.whole.file = name[0] == 'S' ? FILE_SGPR : name[0] == 'V' ? FILE_VGPR : FILE_AGPR;
    }
    return part;
}

bool is_null_reg(const char *name) {
    return !strncmp(name, "SGPR_NULL", strlen("SGPR_NULL"));
}

// x86-64 has so few registers that a fixed one, held a little longer, can leave none to allocate.
bool may_move_around(bool amdgpu, const char *name, bool reserved) {
    return amdgpu || reserved || !strcmp(name, "EFLAGS");
}

MemoryParts memory_parts(unsigned address_space, uint32_t object) {
    enum { OBJECT_PARTS = 12, LDS = 1 << OBJECT_PARTS, SCRATCH = LDS << 1, GLOBAL = LDS - 1 };
    if (address_space == SPACE_GLOBAL || is_constant_space(address_space))
        return object == NO_ID ? GLOBAL : 1U << object % OBJECT_PARTS;
    if (address_space >= SPACE_FIRST_BUFFER && address_space <= SPACE_LAST_BUFFER)
        return GLOBAL | SCRATCH;
    if (address_space == SPACE_LDS)
        return LDS;
    return address_space == SPACE_SCRATCH ? SCRATCH : ALL_MEMORY;
}

// Other waves write LDS, and stack slots are shared, whatever a load claims about itself.
bool may_be_constant(unsigned address_space) {
    return address_space != SPACE_LDS && address_space != SPACE_SCRATCH;
}

bool is_constant_space(unsigned address_space) {
    return address_space == SPACE_CONSTANT || address_space == SPACE_CONSTANT_32;
}
