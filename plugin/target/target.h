// Register files, budgets and occupancy of each processor.
#ifndef SPILLWAY_TARGET_TARGET_H
#define SPILLWAY_TARGET_TARGET_H

#include "ir/ir.h"

// A number of 32-bit registers for each file.
typedef struct {
    int regs[FILE_COUNT];
} Pressure;

typedef enum { FAMILY_HOST, FAMILY_GFX9, FAMILY_GFX10, FAMILY_GFX11, FAMILY_GFX12 } Family;
typedef enum { AGPRS_NONE, AGPRS_SEPARATE, AGPRS_UNIFIED } AgprKind;

typedef struct {
    const char *names; // separated by spaces
    Family family;
    int max_waves;
    int vgpr_file;    // VGPRs of one SIMD, counted for 64 threads
    int vgpr_granule; // for 64 threads; both double for 32
    AgprKind agprs;
    int lds_kib;     // of one compute unit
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

// A processor as one function finds it.
typedef struct {
    const Processor *processor;
    int vgpr_file, vgpr_granule, extra_sgprs;
    int min_waves, max_waves;
    Floor floor;
    Ceiling ceiling;
    Pressure allocatable; // beyond this, the function spills
    int issue_cycles;     // of one issue slot
} Target;

// Returns false for a processor that has no table.
bool target_init(Target *target, const Facts *facts);

// The most VGPRs that allow `waves`, AGPRs included where they share the file.
int vgprs_for_waves(const Target *target, int waves);
// The most SGPRs that allow `waves`, not counting the extra ones.
int sgprs_for_waves(const Target *target, int waves);
// What `used` takes of the file that limits occupancy.
int vector_footprint(const Target *target, Pressure used);
// Waves for each SIMD, as LLVM reports them, if `used` is allocated as it is.
int occupancy(const Target *target, Pressure used);
// What may be live at `waves` without a spill, in a function that needs `agprs` AGPRs.
Pressure budget_for_waves(const Target *target, int waves, int agprs);

// Cycles until the result of a load arrives; 0 for the other units.
int memory_latency(const Target *target, Unit unit);

static inline bool is_host(const Target *target) {
    return target->processor->family == FAMILY_HOST;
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
