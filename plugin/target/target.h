// Register files, budgets and occupancy of each processor.
//
// The *budget* of a number of waves is what each may hold without a spill. A *tier* is a number of
// waves that registers allow, lowered for as long as no launch would get fewer for it.
#ifndef SPILLWAY_TARGET_TARGET_H
#define SPILLWAY_TARGET_TARGET_H

#include "ir/ir.h"

// A number of 32-bit registers for each file.
typedef struct {
    int regs[FILE_COUNT];
} Pressure;

typedef enum { FAMILY_HOST, FAMILY_GFX9, FAMILY_GFX10, FAMILY_GFX11, FAMILY_GFX12 } Family;
typedef enum { AGPRS_NONE, AGPRS_SEPARATE, AGPRS_UNIFIED } AgprKind;

// Processors of one design have the same rates; see cost/timing.c.
typedef enum {
    DESIGN_HOST,
    DESIGN_VEGA,
    DESIGN_VEGA20,
    DESIGN_CDNA2,
    DESIGN_CDNA3,
    DESIGN_RDNA,
    DESIGN_RDNA3,
    DESIGN_RDNA4,
    DESIGN_COUNT
} Design;

typedef struct {
    const char *names; // separated by spaces
    Family family;
    Design design;
    int max_waves;
    int vgpr_file;    // VGPRs of one SIMD, counted for 64 threads
    int vgpr_granule; // for 64 threads; both double for 32
    AgprKind agprs;
    int lds_kib;     // of one compute unit
    int lds_granule; // in bytes
    int extra_sgprs; // that a wave always gets on top of its own: vcc, and the scratch base
} Processor;

// Why a function cannot have more waves, however few registers it uses.
typedef enum {
    CEILING_HARDWARE,
    CEILING_GROUP,
    CEILING_LDS,
    CEILING_AUTHOR,
    CEILING_CALLEE
} Ceiling;
// Why it must fit a number of waves, and spills if it does not.
typedef enum { FLOOR_FILE, FLOOR_GROUP, FLOOR_WAVES, FLOOR_NUM_VGPR } Floor;

// The hardware that the waves of one group share: a compute unit, or a pair of them on RDNA.
typedef struct {
    int simds, wave_slots, barriers, lds_bytes;
} GroupHome;

// A processor as one function finds it.
typedef struct {
    const Processor *processor;
    int wave_size, vgpr_file, vgpr_granule, extra_sgprs;
    int most_vgprs; // that one wave can name, AGPRs included where they share the file
    GroupHome home;
    int smallest_group, largest_group; // in waves
    int lds_bytes;                     // of a group, as far as known, and rounded up as allocated
    bool waves_unknown; // dynamic LDS, or a caller, may allow fewer waves than its registers do
    int min_waves;      // that LLVM holds it to
    int max_waves;      // that can launch
    int top_tier;
    int llvm_max_waves; // by LLVM's count
    Floor floor;
    Ceiling ceiling;
    Pressure allocatable; // beyond this, the function spills
} Target;

// Returns false for a processor that has no table.
bool target_init(Target *target, const Facts *facts);

// The most VGPRs that allow `waves`, AGPRs included where they share the file.
int vgprs_for_waves(const Target *target, int waves);
// The most SGPRs that allow `waves`, not counting the extra ones.
int sgprs_for_waves(const Target *target, int waves);
// What `used` takes of the file that limits occupancy.
int vector_footprint(const Target *target, Pressure used);
// What may be live at `waves` without a spill, in a function that needs `agprs` AGPRs.
Pressure budget_for_waves(const Target *target, int waves, int agprs);

int tier_of(const Target *target, Pressure used);
// Whether some launch gets more groups from registers for this many waves than for one fewer.
bool is_tier(const Target *target, int waves);
// The waves that can launch on each SIMD, in whole groups of the largest size.
int waves_of_tier(const Target *target, int tier);
int occupancy(const Target *target, Pressure used);
// What LLVM prints as "Occupancy". It knows no dynamic LDS, no LDS granule and no trap handler, and
// counts parts of groups.
int llvm_occupancy(const Target *target, Pressure used);

// Where LDS forbids the waves that waves-per-eu asks for, the most that it allows; otherwise 0.
int reachable_min_waves(const Target *target, const Facts *facts);

static inline bool is_host(const Target *target) {
    return target->processor->family == FAMILY_HOST;
}

static inline bool has_dual_issue(const Target *target) {
    return target->processor->family >= FAMILY_GFX11 && target->wave_size == 32;
}

static inline bool is_memory_unit(Unit unit) {
    return unit == UNIT_SMEM || unit == UNIT_VMEM || unit == UNIT_LDS;
}

static inline bool fits(Pressure pressure, Pressure budget) {
    foreach_file (file) {
        if (pressure.regs[file] > budget.regs[file])
            return false;
    }
    return true;
}

// A vector register counts for this many scalar ones, which spill far more cheaply.
enum { VECTOR_WEIGHT = 8 };

// By how much a peak misses a budget.
static inline int shortfall(Pressure peak, Pressure budget) {
    int total = 0;
    foreach_file (file)
        total +=
            MAX(0, peak.regs[file] - budget.regs[file]) * (file == FILE_SGPR ? 1 : VECTOR_WEIGHT);
    return total;
}

static inline Pressure pressure_max(Pressure a, Pressure b) {
    foreach_file (file)
        a.regs[file] = MAX(a.regs[file], b.regs[file]);
    return a;
}

#endif
