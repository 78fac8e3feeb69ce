#include "target/opcodes.h"

#include "target/patterns.h"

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
    if (matches(name, "S_BARRIER|S_BARRIER_WAIT"))
        result |= INSTR_BARRIER;
    // On gfx12 each barrier's fence waits for the cache invalidation behind the last one. LLVM adds
    // both late, so the work that hides this wait must stay between the two barriers.
    if (matches(name, "S_BARRIER_SIGNAL_IMM"))
        result |= INSTR_WALL;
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
        [ROLE_WAIT] = "S_WAITCNT|S_WAITCNT_soft|S_WAITCNT_V[MS]CNT*|S_WAIT_*CNT*",
        [ROLE_NOP] = "S_NOP",
        [ROLE_JUMP] = "S_SETPC_B64",
        [ROLE_KEEP_ALIVE] = "KILL",
    };
    for (Role role = ROLE_NONE + 1; role < COUNT_OF(patterns); role++) {
        if (matches(name, patterns[role]))
            return role;
    }
    return ROLE_NONE;
}

bool is_arithmetic(const char *name) {
    static const char vector[] =
        "V_ADD*|V_SUB*|V_MUL*|V_MAD*|V_MAC_*|V_FMA*|V_MIN*|V_MAX*|V_MED3_*|V_AND*|V_OR*|V_XOR*"
        "|V_XNOR_*|V_XAD_*|V_NOT_*|V_BITOP3_*|V_LSH*|V_ASHR*|V_BF*|V_BCNT_*|V_FFB*|V_ALIGNB*"
        "|V_PERM_*|V_PACK_*|V_PK_*|V_CVT_*|V_CMP_*|V_CNDMASK_*|V_MOV_B*|AV_MOV_*|V_ACCVGPR_*|V_DOT*"
        "|V_DIV_*|V_RCP_*|V_RSQ_*|V_SQRT_*|V_EXP_*|V_LOG_*|V_SIN_*|V_COS_*|V_TANH_*|V_S_*|V_CEIL_*"
        "|V_FLOOR_*|V_TRUNC_*|V_RNDNE_*|V_FRACT_*|V_FREXP_*|V_LDEXP_*|V_TRIG_PREOP_*|V_CUBE*"
        "|V_LERP_*|V_*SAD_*|V_SAT_PK*|V_MBCNT_*|V_PRNG_*";
    static const char scalar[] =
        "S_MOV_B*|S_MOVK_*|S_ADD_[IUF]*|S_ADD[CK]_*|S_SUB_*|S_SUBB_*|S_MUL*|S_AND_B*|S_ANDN2_B*"
        "|S_OR_B*|S_ORN2_B*|S_XOR_B*|S_XNOR_B*|S_NAND_B*|S_NOR_B*|S_NOT_*|S_LSH*|S_ASHR_*|S_BF*"
        "|S_BCNT*|S_BREV_*|S_BIT*|S_FF[01]_*|S_FLBIT_*|S_SEXT_*|S_ABS*|S_MIN*|S_MAX*|S_CMP*"
        "|S_CSELECT_*|S_PACK_*|S_CVT_*|S_CEIL_*|S_FLOOR_*|S_TRUNC_*|S_RNDNE_*|S_FMA*|S_WQM_*"
        "|S_QUADMASK_*|SI_PC_ADD_REL_OFFSET";
    return matches(name, name[0] == 'S' ? scalar : vector);
}

bool is_transcendental(const char *name) {
    return matches(name, "V_RCP_*|V_RSQ_*|V_SQRT_*|V_EXP_*|V_LOG_*|V_SIN_*|V_COS_*|V_S_*");
}

// These may change places with their neighbours, but must run once, and where they are.
static bool is_known_with_effects(const char *name) {
    return matches(name, "ATOMIC_FENCE|S_BARRIER|S_BARRIER_SIGNAL_IMM|S_BARRIER_WAIT|WAVE_BARRIER"
                         "|S_WAITCNT*|S_WAIT_*CNT*|*_INDIRECT_REG_*"
                         "|V_MOVRELS_B32_*|S_MOVRELS_*|S_GETREG_B32_const|S_NOP|S_SLEEP"
                         "|S_DENORM_MODE|S_ROUND_MODE|S_SETREG_*_mode");
}

int unfused_sums(const char *name) {
    return matches(name, "V_PK_ADD_F*") ? 2 : matches(name, "?_ADD_F*|?_SUB_F*|V_SUBREV_F*");
}

// The VOPD encoding has only these, with two sources. On RDNA they keep their long form until
// they have registers; a select can lose it only if its mask comes to be in vcc.
static uint32_t dual_flags_of(const char *name) {
    if (matches(name, "V_ADD_U32_e??|V_LSHLREV_B32_e??|V_AND_B32_e??"))
        return INSTR_DUAL_ISSUE | INSTR_DUAL_SECOND;
    return matches(name, "V_MOV_B32_e32|V_CNDMASK_B32_e32|V_FMAC_F32_e??|V_FMA[AM]K_F32"
                         "|V_MUL_F32_e??|V_MUL_LEGACY_F32_e??|V_ADD_F32_e??|V_SUB_F32_e??"
                         "|V_SUBREV_F32_e??|V_M[AI][XN]_F32_e??|V_DOT2C_F32_*F16_e??")
               ? INSTR_DUAL_ISSUE
               : 0;
}

static Opcode classify_opcode(const char *name, uint64_t target_flags, bool accesses_memory) {
    Opcode opcode = {.unit = unit_of(name, target_flags),
                     .exec_flags = exec_flags_of(name),
                     .dual_flags = dual_flags_of(name),
                     .mask_operand = -1,
                     .role = role_of(name)};
    opcode.flags = flags_of(name, target_flags, opcode.unit);
    bool memory = is_memory_unit(opcode.unit);
    bool plain = memory ? accesses_memory && matches(name, "*LOAD*|DS_READ*|IMAGE_*")
                        : opcode.unit != UNIT_NONE && is_arithmetic(name);
    opcode.pure = plain && !opcode.flags;
    opcode.known = plain || memory || opcode.flags || is_known_with_effects(name);
    // LLVM leaves the read out for several conversions, for all matrix products on RDNA,
    // and for atomics on LDS.
    opcode.reads_mode =
        (!memory || opcode.unit == UNIT_LDS) && matches(name, "*F16*|*F32*|*F64*|*_[FB][PF][468]*");
    opcode.takes_derivatives = target_flags & FLAG(WQM);
    opcode.masks_by_vcc = matches(name, "V_CNDMASK_B*|V_ADDC_U32_*|V_SUBB_U32_*|V_SUBBREV_U32_*");
    if (opcode.masks_by_vcc && matches(name, "*_e64"))
        opcode.mask_operand = matches(name, "V_CNDMASK*") ? 5 : 4;
    if (opcode.role == ROLE_SCALAR_SPILL || opcode.role == ROLE_VECTOR_SPILL)
        opcode.spill_words = MAX(1, (int)strtol(name + strcspn(name, "123456789"), NULL, 10) / 32);
    return opcode;
}

static Reg classify_reg_class(const char *name, Lanes lanes) {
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

static PhysicalPart classify_physical_part(const char *name) {
    Lanes word = lanes_of_words(1);
    PhysicalPart part = {
        {.lanes = word, .file = FILE_NONE, .align = 1, .flags = REG_PHYSICAL}, strlen(name), word};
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

unsigned physical_place(const Reg *reg) {
    const char *digits = reg->name ? reg->name + strcspn(reg->name, "0123456789") : "";
    return (unsigned)MIN(strtoul(digits, NULL, 10), REGS_IN_FILE - 1UL);
}

// These mirror other state, and change without any instruction that names them.
static bool may_move_around(const char *name, bool reserved) {
    return !reserved || !matches(name, "SRC_VCCZ|SRC_EXECZ|SRC_SCC|SRC_POPS_*|LDS_DIRECT");
}

const Isa amdgpu_isa = {true, classify_opcode, classify_reg_class, classify_physical_part,
                        may_move_around};

MemoryParts memory_parts(unsigned address_space, uint32_t object) {
    enum { OBJECT_PARTS = 12, LDS = 1 << OBJECT_PARTS, SCRATCH = LDS << 1, GLOBAL = LDS - 1 };
    if (address_space == SPACE_GLOBAL || is_constant_space(address_space))
        return object == NO_ID ? GLOBAL : 1U << object % OBJECT_PARTS;
    if (address_space >= SPACE_FIRST_BUFFER && address_space <= SPACE_LAST_BUFFER)
        return GLOBAL | SCRATCH;
    if (address_space == SPACE_LDS)
        return LDS;
    return address_space == SPACE_SCRATCH ? SCRATCH : ALL_MEMORY & ~ASM_ORDER;
}

// Other waves write LDS, and stack slots are shared, whatever a load claims about itself.
bool may_be_constant(unsigned address_space) {
    return address_space != SPACE_LDS && address_space != SPACE_SCRATCH;
}

bool is_constant_space(unsigned address_space) {
    return address_space == SPACE_CONSTANT || address_space == SPACE_CONSTANT_32;
}

bool has_plain_addresses(unsigned address_space) {
    return address_space < SPACE_FIRST_BUFFER;
}

bool is_lds_space(unsigned address_space) {
    return address_space == SPACE_LDS;
}

bool is_scratch_space(unsigned address_space) {
    return address_space == SPACE_SCRATCH;
}

bool prescribes_order(const Instr *instr) {
    return instr->flags & INSTR_HAND_SCHEDULED && !matches(instr->name, "SCHED_BARRIER");
}
