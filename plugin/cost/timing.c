// Sources:
//   [LLVM]     SISchedule.td of LLVM 22: ALU latencies, quarter-rate classes, passes of matrix
//              instructions, and 320 cycles for a vector load.
//   [ISA]      AMD's ISA guides: a gfx9 wave issues every fourth cycle and an RDNA wave every
//              cycle, twice for 64 threads; the widths of the wait counters; 32 LDS banks of 4
//              bytes.
//   [sheets]   AMD's data sheets: the rate of doubles against floats, and memory bandwidth.
//   [benches]  te42kyfo/gpu-benches: an MI210's loads take 125 cycles from L1 and 574 from DRAM.
#include "cost/timing.h"

#include "target/opcodes.h"
#include "target/patterns.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    // Issue slots.
    uint8_t wide;         // 64-bit shifts and compares [LLVM]
    uint8_t multiply;     // 32-bit integer products [LLVM]
    uint8_t doubles;      // [sheets]
    uint8_t double_trans; // reciprocals and roots of doubles [LLVM], and never below `doubles`
    uint8_t matrix;       // a 16 by 16 product of halves [LLVM, sheets]
    // Slots that a result takes beyond those [LLVM].
    uint8_t vector_delay, scalar_delay;
    // Cycles for a word of each of 64 threads, at one SIMD's share of the bandwidth: of LDS [ISA],
    // then of L1, L2 and DRAM [sheets: MI50, MI210, MI300X, RX 6900 XT, 7900 XTX, 9070 XT].
    uint8_t lds, memory[MEMORY_LEVELS];
} DesignRates;

static const DesignRates designs[DESIGN_COUNT] = {
    [DESIGN_HOST] = {1, 1, 1, 1, 1, 0, 0, 1, {1, 1, 1}},
    [DESIGN_VEGA] = {2, 4, 16, 16, 8, 0, 0, 8, {16, 64, 180}},
    [DESIGN_VEGA20] = {2, 4, 2, 8, 8, 0, 0, 8, {16, 60, 104}},
    [DESIGN_CDNA2] = {1, 1, 1, 4, 8, 0, 0, 8, {16, 26, 112}},
    [DESIGN_CDNA3] = {1, 1, 1, 4, 4, 0, 0, 8, {16, 20, 124}},
    [DESIGN_RDNA] = {2, 4, 16, 20, 32, 4, 1, 4, {4, 20, 180}},
    [DESIGN_RDNA3] = {2, 4, 16, 36, 32, 4, 1, 4, {4, 16, 128}},
    [DESIGN_RDNA4] = {2, 4, 16, 36, 16, 4, 1, 4, {4, 16, 152}},
};

enum {
    TRANS_SLOTS = 4,
    RDNA_TRANS_LATENCY = 10, // [LLVM]
    MATRIX_DELAY = 3,        // wait states until another unit may read the result [ISA]
    LDS_LATENCY = 64,        // the upper end of what [LLVM] notes
    HOST_LATENCY = 4,
};

static const int vector_latencies[MEMORY_LEVELS] = {125, 320, 574}; // [benches, LLVM]
// No source has these. A miss goes the way of a vector load's, but most scalar loads are of
// arguments that another wave has just fetched.
static const int scalar_latencies[MEMORY_LEVELS] = {32, 64, 128};

Rates rates_for(const Target *target, MemoryLevel level) {
    const DesignRates *design = &designs[target->processor->design];
    Family family = target->processor->family;
    int halves = target->wave_size / 32, slot = family == FAMILY_GFX9 ? 4 : 1;
    MemoryLevel cached = MIN(level, MEMORY_L2);
    Rates rates = {
        .slot = slot,
        .vector_slot = family >= FAMILY_GFX10 ? halves : slot,
        .branch = 8 + slot,
        .latency = {[UNIT_SMEM] = scalar_latencies[level],
                    [UNIT_VMEM] = vector_latencies[level],
                    [UNIT_LDS] = LDS_LATENCY},
        .per_word = {[UNIT_SMEM] = 1,
                     [UNIT_VMEM] = design->memory[level] * halves / 2,
                     [UNIT_LDS] = design->lds * halves / 2},
        .scratch_latency = vector_latencies[cached],
        .scratch_per_word = design->memory[cached] * halves / 2,
        .counters = {[UNIT_SMEM] = family >= FAMILY_GFX12 ? COUNTER_SMEM : COUNTER_LDS,
                     [UNIT_VMEM] = COUNTER_VMEM,
                     [UNIT_LDS] = COUNTER_LDS},
        .most_in_flight = {63, family == FAMILY_GFX9 ? 15 : 63, 31},
        .counts_stores = family < FAMILY_GFX10,
        .matrix_holds_vectors = family >= FAMILY_GFX10,
    };
    if (is_host(target))
        rates.latency[UNIT_VMEM] = rates.scratch_latency = HOST_LATENCY;
    return rates;
}

Rates planning_rates(const Target *target) {
    Rates rates = rates_for(target, MEMORY_L2), quick = rates_for(target, MEMORY_L1);
    rates.per_word[UNIT_VMEM] = rates.scratch_per_word = quick.per_word[UNIT_VMEM];
    return rates;
}

// The size in a name such as DS_READ2ST64_B64_gfx9, or 0.
static int type_bits(const char *name) {
    int bits = 0;
    for (const char *part = name; (part = strchr(part, '_')); part++) {
        if (part[1] && strchr("BUIF", part[1]))
            bits = MAX(bits, (int)strtol(part + 2, NULL, 10));
    }
    return bits;
}

static int words_moved(const char *name) {
    const char *size = strstr(name, "DWORDX");
    int words = size ? (int)strtol(size + strlen("DWORDX"), NULL, 10) : type_bits(name) / 32;
    if ((size = strstr(name, "FORMAT_X")))
        words = (int)strspn(size + strlen("FORMAT_"), "XYZW");
    if (matches(name, "IMAGE_*"))
        words = 4; // a texel passes through the filter whole
    return MAX(1, MIN(words, MAX_WORDS)) * (matches(name, "DS_READ2*|DS_WRITE2*|*_2ADDR*") ? 2 : 1);
}

static Timing time_access(const char *name, Unit unit) {
    return (Timing){.unit = (uint8_t)unit,
                    .step = matches(name, "*STORE*|DS_WRITE*") ? STEP_STORE : STEP_PLAIN,
                    .slots = (uint8_t)words_moved(name),
                    .scratch = matches(name, "SCRATCH_*")};
}

static Timing time_matrix(const Target *target, const char *name) {
    int slots = designs[target->processor->design].matrix;
    if (target->processor->family >= FAMILY_GFX10) {
        bool narrow = matches(
            name, target->processor->family >= FAMILY_GFX12 ? "*_IU[48]*|*_[FB][PF]8*" : "*_IU4*");
        slots /= (narrow ? 2 : 1) * (target->wave_size / 32);
    } else if (matches(name, "*_4X4X*")) {
        slots = matches(name, "*F64*") ? 4 : 2;
    } else {
        // Floats, doubles and several blocks at once did not get faster with halves.
        if (matches(name, "*X[124]F*|*X[124]_*|*X[124][BI]*"))
            slots = designs[DESIGN_CDNA2].matrix;
        slots *= matches(name, "*_32X32X*") ? 2 : 1;
    }
    return (Timing){
        .unit = UNIT_MATRIX, .slots = (uint8_t)slots, .latency = (uint16_t)(slots + MATRIX_DELAY)};
}

static Timing time_vector(const Target *target, const char *name) {
    const DesignRates *design = &designs[target->processor->design];
    bool trans = is_transcendental(name);
    int slots = 1;
    if (strstr(name, "F64"))
        slots = trans ? design->double_trans : design->doubles;
    else if (trans && target->processor->family >= FAMILY_GFX10)
        return (Timing){.unit = UNIT_TRANS, .slots = TRANS_SLOTS, .latency = RDNA_TRANS_LATENCY};
    else if (trans)
        slots = TRANS_SLOTS;
    else if (matches(name, "V_MUL_LO_[UI]32*|V_MUL_HI_[UI]32|V_MUL_HI_[UI]32_e*|V_MAD_*[UI]64_*"))
        slots = design->multiply;
    else if (matches(name, "V_*SH[LR]REV_[BI]64*|V_CMP*_[UI]64*"))
        slots = design->wide;
    return (Timing){.unit = UNIT_VALU,
                    .slots = (uint8_t)slots,
                    .latency = (uint16_t)(slots + design->vector_delay)};
}

static Timing time_scalar(const Target *target, const char *name) {
    static const struct {
        const char *patterns;
        Step step;
    } steps[] = {
        {"S_DELAY_ALU|S_CLAUSE|S_WAITCNT_DEPCTR|S_WAIT_ALU|S_CODE_END", STEP_PLAIN},
        {"S_NOP", STEP_IDLE},
        {"S_WAIT*", STEP_WAIT},
        {"S_BARRIER|S_BARRIER_WAIT*", STEP_BARRIER},
        {"S_*BRANCH*|S_SETPC*", STEP_BRANCH},
        {"S_SWAPPC*|S_CALL*|SI_CALL", STEP_CALL},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (matches(name, steps[i].patterns))
            return (Timing){.step = (uint8_t)steps[i].step, .slots = 1, .waits = {-1, -1, -1}};
    }
    return (Timing){.unit = UNIT_SALU,
                    .slots = 1,
                    .latency = 1 + designs[target->processor->design].scalar_delay};
}

Timing time_opcode(const Target *target, const char *name) {
    if (matches(name, "S_LOAD_*|S_BUFFER_*|S_STORE_*|S_SCRATCH_*|S_ATOMIC_*"))
        return time_access(name, UNIT_SMEM);
    if (matches(name, "DS_*"))
        return time_access(name, UNIT_LDS);
    if (matches(name, "BUFFER_*INV*|BUFFER_WB*|GLOBAL_INV*|GLOBAL_WB*"))
        return (Timing){.step = STEP_IDLE, .slots = 1};
    if (matches(name, "GLOBAL_*|FLAT_*|BUFFER_*|TBUFFER_*|SCRATCH_*|IMAGE_*"))
        return time_access(name, UNIT_VMEM);
    if (matches(name, "V_MFMA*|V_SMFMAC*|V_WMMA*|V_SWMMAC*"))
        return time_matrix(target, name);
    return matches(name, "V_*|AV_*") ? time_vector(target, name) : time_scalar(target, name);
}

// One move takes two words of scalars, and of vectors where doubles run at full rate.
Timing time_copy(const Target *target, bool vector, int words) {
    const DesignRates *design = &designs[target->processor->design];
    int moves = !vector || design->doubles == 1 ? (words + 1) / 2 : words;
    return (Timing){.unit = vector ? UNIT_VALU : UNIT_SALU,
                    .slots = (uint8_t)moves,
                    .latency =
                        (uint16_t)(moves + (vector ? design->vector_delay : design->scalar_delay))};
}

// A field with all bits set waits for nothing.
static int8_t field(uint64_t value, int shift, int width) {
    int all = (1 << width) - 1, limit = (int)(value >> shift) & all;
    return (int8_t)(limit == all ? -1 : limit);
}

void time_immediate(const Target *target, const char *name, uint64_t value, Timing *timing) {
    Family family = target->processor->family;
    int8_t *waits = timing->waits;
    if (!strcmp(name, "S_NOP")) {
        timing->slots = (uint8_t)(1 + (value & 0x7f));
    } else if (matches(name, "S_WAIT_*CNT_DSCNT*")) {
        waits[COUNTER_VMEM] = (int8_t)(strstr(name, "LOAD") ? field(value, 8, 6) : -1);
        waits[COUNTER_LDS] = field(value, 0, 6);
    } else if (matches(name, "S_WAIT_LOADCNT*|S_WAIT_SAMPLECNT*|S_WAIT_DSCNT*|S_WAIT_KMCNT*")) {
        Counter counter = strstr(name, "KM") ? COUNTER_SMEM : COUNTER_VMEM;
        waits[strstr(name, "DS") ? COUNTER_LDS : counter] = field(value, 0, 6);
    } else if (matches(name, "S_WAITCNT|S_WAITCNT_soft") && family >= FAMILY_GFX11) {
        waits[COUNTER_VMEM] = field(value, 10, 6);
        waits[COUNTER_LDS] = field(value, 4, 6);
    } else if (matches(name, "S_WAITCNT|S_WAITCNT_soft")) {
        waits[COUNTER_VMEM] = field((value & 0xf) | (value >> 10 & 0x30), 0, 6);
        waits[COUNTER_LDS] = field(value, 8, family == FAMILY_GFX10 ? 6 : 4);
    }
}

// An instruction with effects on memory that is no access itself: a fence, or the author's wait.
static Timing time_fence(const Target *target, const Instr *instr) {
    Timing timing = {.step = STEP_WAIT, .slots = 1, .waits = {-1, -1, -1}};
    if (instr->immediate_count && !strncmp(instr->name, "S_WAIT", strlen("S_WAIT"))) {
        time_immediate(target, instr->name, (uint64_t)instr->immediates[0].value, &timing);
        return timing;
    }
    // The waves of a group share one vector cache on gfx9, and may not on RDNA.
    timing.waits[COUNTER_LDS] = 0;
    timing.waits[COUNTER_VMEM] = target->processor->family >= FAMILY_GFX10 ? 0 : -1;
    return timing;
}

Timing time_instr(const Target *target, const Instr *instr) {
    Timing timing = {.unit = instr->unit, .slots = MAX(instr->slots, 1), .latency = instr->latency};
    if (is_memory_unit(instr->unit)) {
        timing.step = instr->flags & INSTR_LOAD ? STEP_PLAIN : STEP_STORE;
        timing.scratch = instr->flags & INSTR_FRAME_INDEX;
    } else if (instr->flags & (INSTR_BARRIER | INSTR_CALL)) {
        timing = (Timing){.step = instr->flags & INSTR_CALL ? STEP_CALL : STEP_BARRIER};
    } else if (instr->target != NO_ID) {
        timing = (Timing){.step = instr->operand_count ? STEP_BRANCH : STEP_PLAIN};
    } else if ((instr->flags & (INSTR_ORDERED | INSTR_WALL)) == INSTR_ORDERED &&
               instr->unit == UNIT_SALU && !instr->operand_count) {
        timing = time_fence(target, instr);
    }
    return timing;
}
