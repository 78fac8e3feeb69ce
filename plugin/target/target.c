#include "target/target.h"

#include <string.h>

static const Processor processors[] = {
    // names, family, waves, VGPR file and granule, AGPRs, LDS, extra SGPRs
    {"gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx9-generic", FAMILY_GFX9, 10, 256, 4, AGPRS_NONE,
     64, 2},
    {"gfx908", FAMILY_GFX9, 10, 256, 4, AGPRS_SEPARATE, 64, 2},
    {"gfx90a", FAMILY_GFX9, 8, 512, 8, AGPRS_UNIFIED, 64, 2},
    {"gfx942 gfx9-4-generic", FAMILY_GFX9, 8, 512, 8, AGPRS_UNIFIED, 64, 6},
    {"gfx950", FAMILY_GFX9, 8, 512, 8, AGPRS_UNIFIED, 160, 6},
    {"gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic", FAMILY_GFX10, 20, 512, 4, AGPRS_NONE, 64,
     2},
    {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic", FAMILY_GFX10, 16,
     512, 8, AGPRS_NONE, 64, 2},
    {"gfx1100 gfx1101 gfx1151", FAMILY_GFX11, 16, 768, 12, AGPRS_NONE, 64, 2},
    {"gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx11-generic", FAMILY_GFX11, 16, 512, 8, AGPRS_NONE,
     64, 2},
    {"gfx1200 gfx1201 gfx12-generic", FAMILY_GFX12, 16, 768, 12, AGPRS_NONE, 64, 2},
    {"x86-64", FAMILY_HOST, 1, 16, 1, AGPRS_NONE, 0, 0},
};

enum {
    ADDRESSABLE_VGPRS = 256,
    GFX9_SGPRS = 102,
    RDNA_SGPRS = 106,
    HOST_GPRS = 14,
    XNACK_EXTRA_SGPRS = 4,
    AGPR_ALIGNMENT = 4, // of the first AGPR in a unified file
    MAX_GROUP_SIZE = 1024,
    BARRIERS_PER_CU = 16,
};

static int divide_up(int a, int b) {
    return (a + b - 1) / b;
}

static const Processor *find_processor(const char *name) {
    size_t length = name ? strlen(name) : 0;
    for (size_t i = 0; length && i < COUNT_OF(processors); i++) {
        for (const char *word = processors[i].names; *word; word += strspn(word, " ")) {
            size_t word_length = strcspn(word, " ");
            if (word_length == length && !strncmp(word, name, length))
                return &processors[i];
            word += word_length;
        }
    }
    return NULL;
}

// The hardware that the waves of one group share: a compute unit, or a pair of them on RDNA.
typedef struct {
    int simds, wave_slots, barriers, lds_bytes;
} GroupHome;

static GroupHome group_home(const Processor *processor, const Facts *facts) {
    bool rdna = processor->family >= FAMILY_GFX10;
    int units = rdna && !facts->cu_mode ? 2 : 1;
    int simds = rdna ? 2 * units : 4;
    return (GroupHome){simds, simds * processor->max_waves, BARRIERS_PER_CU * units,
                       processor->lds_kib * 1024 * units};
}

static int resident_groups(GroupHome home, int group_waves, uint32_t lds_bytes) {
    // A group of one wave needs no barrier.
    int groups =
        group_waves == 1 ? home.wave_slots : MIN(home.wave_slots / group_waves, home.barriers);
    return lds_bytes ? MIN(groups, (int)((uint32_t)home.lds_bytes / lds_bytes)) : groups;
}

// LLVM looks at the two ends of the range of group sizes. If the large end holds more waves, it
// also tries as many groups as the small end has, each grown to fill the free slots.
static int waves_by_groups(GroupHome home, int smallest, int largest, uint32_t lds_bytes) {
    int small_groups = resident_groups(home, smallest, lds_bytes);
    if (!small_groups)
        return 1;
    int waves = small_groups * smallest;
    int large_waves = resident_groups(home, largest, lds_bytes) * largest;
    if (large_waves >= waves)
        waves = large_waves;
    else
        waves += small_groups * MIN((home.wave_slots - waves) / small_groups, largest - smallest);
    return MAX(1, divide_up(waves, home.simds));
}

static int waves_by_vgprs(const Target *target, int vgprs) {
    int granules = MAX(1, divide_up(vgprs, target->vgpr_granule));
    return MAX(1, target->vgpr_file / (granules * target->vgpr_granule));
}

static int addressable_footprint(const Target *target) {
    return ADDRESSABLE_VGPRS * (target->processor->agprs == AGPRS_UNIFIED ? 2 : 1);
}

static void find_wave_range(Target *target, const Facts *facts, int wave_size) {
    const Processor *processor = target->processor;
    GroupHome home = group_home(processor, facts);
    int largest_size =
        facts->max_group_size ? (int)MIN(facts->max_group_size, MAX_GROUP_SIZE) : MAX_GROUP_SIZE;
    int smallest_size = (int)MIN(MAX(facts->min_group_size, 1), (uint32_t)largest_size);
    int smallest = divide_up(smallest_size, wave_size),
        largest = divide_up(largest_size, wave_size);

    int without_lds = waves_by_groups(home, smallest, largest, 0);
    target->max_waves = waves_by_groups(home, smallest, largest, facts->lds_bytes);
    target->ceiling = target->max_waves < without_lds      ? CEILING_LDS
                      : without_lds < processor->max_waves ? CEILING_GROUP
                                                           : CEILING_HARDWARE;
    target->min_waves = MIN(divide_up(largest, home.simds), target->max_waves);
    target->floor = target->min_waves > 1 ? FLOOR_GROUP : FLOOR_FILE;

    // LLVM ignores a request that the group size or LDS contradicts.
    uint32_t least = MAX(facts->min_waves, 1);
    uint32_t most = facts->max_waves ? facts->max_waves : (uint32_t)processor->max_waves;
    if (least < (uint32_t)target->min_waves || least > (uint32_t)target->max_waves ||
        least > most || most > (uint32_t)processor->max_waves)
        return;
    if ((int)least > target->min_waves) {
        target->min_waves = (int)least;
        target->floor = FLOOR_WAVES;
    }
    // LLVM keeps waves out by claiming more VGPRs, and one wave can claim only so many.
    int reachable = MAX((int)most, waves_by_vgprs(target, addressable_footprint(target)));
    if (reachable < target->max_waves) {
        target->max_waves = reachable;
        target->ceiling = CEILING_AUTHOR;
    }
}

int vgprs_for_waves(const Target *target, int waves) {
    int share = target->vgpr_file / waves / target->vgpr_granule * target->vgpr_granule;
    return MIN(share, addressable_footprint(target));
}

int sgprs_for_waves(const Target *target, int waves) {
    if (target->processor->family != FAMILY_GFX9)
        return is_host(target) ? HOST_GPRS : RDNA_SGPRS;
    static const int from_8_waves[] = {100, 88, 80};
    return waves < 8 ? GFX9_SGPRS : from_8_waves[MIN(waves, 10) - 8] - target->extra_sgprs;
}

int vector_footprint(const Target *target, Pressure used) {
    int vgprs = used.regs[FILE_VGPR], agprs = used.regs[FILE_AGPR];
    if (target->processor->agprs == AGPRS_UNIFIED && agprs)
        return divide_up(vgprs, AGPR_ALIGNMENT) * AGPR_ALIGNMENT + agprs;
    return MAX(vgprs, agprs);
}

int occupancy(const Target *target, Pressure used) {
    int waves = MIN(target->max_waves, waves_by_vgprs(target, vector_footprint(target, used)));
    int sgprs = MIN(used.regs[FILE_SGPR], sgprs_for_waves(target, 1));
    while (sgprs > sgprs_for_waves(target, waves))
        waves--;
    return waves;
}

Pressure budget_for_waves(const Target *target, int waves, int agprs) {
    int footprint = vgprs_for_waves(target, waves);
    Pressure budget = {{sgprs_for_waves(target, waves), footprint, footprint}};
    foreach_file (file)
        budget.regs[file] = MIN(budget.regs[file], target->allocatable.regs[file]);
    if (target->processor->agprs == AGPRS_UNIFIED) {
        // Each file takes its own peak, wherever that is, so the split is fixed beforehand.
        int taken = MIN(divide_up(agprs, AGPR_ALIGNMENT) * AGPR_ALIGNMENT, budget.regs[FILE_AGPR]);
        budget.regs[FILE_AGPR] = taken;
        budget.regs[FILE_VGPR] = MIN(budget.regs[FILE_VGPR], footprint - taken);
    }
    return budget;
}

int memory_latency(const Target *target, Unit unit) {
    static const int cycles[UNIT_COUNT] = {[UNIT_SMEM] = 100, [UNIT_VMEM] = 320, [UNIT_LDS] = 64};
    enum { HOST_CACHE_HIT = 4 };
    return is_host(target) ? MIN(cycles[unit], HOST_CACHE_HIT) : cycles[unit];
}

static void find_allocatable(Target *target, const Facts *facts) {
    int footprint = vgprs_for_waves(target, target->min_waves);
    if (footprint == addressable_footprint(target))
        target->floor = FLOOR_FILE;
    uint64_t asked =
        (uint64_t)facts->num_vgpr * (target->processor->agprs == AGPRS_UNIFIED ? 2 : 1);
    if (asked && asked < (uint64_t)footprint) {
        footprint = (int)asked;
        target->floor = FLOOR_NUM_VGPR;
    }
    int vgprs = MIN(footprint, ADDRESSABLE_VGPRS);
    target->allocatable = (Pressure){{sgprs_for_waves(target, target->min_waves), vgprs,
                                      target->processor->agprs == AGPRS_NONE ? 0 : vgprs}};
    // A host knows better: it also sees what is reserved for the stack and for spill code.
    if (facts->allocatable[FILE_VGPR]) {
        foreach_file (file)
            target->allocatable.regs[file] = (int)MIN(facts->allocatable[file], ADDRESSABLE_VGPRS);
    }
}

bool target_init(Target *target, const Facts *facts) {
    const Processor *processor = find_processor(facts->processor);
    if (!processor)
        return false;
    bool rdna = processor->family >= FAMILY_GFX10;
    int wave_size = rdna && facts->wave_size != 64 ? 32 : 64;
    *target = (Target){
        .processor = processor,
        .vgpr_file = processor->vgpr_file * 64 / wave_size,
        .vgpr_granule = processor->vgpr_granule * 64 / wave_size,
        .extra_sgprs = MAX(processor->extra_sgprs, facts->xnack && !rdna ? XNACK_EXTRA_SGPRS : 0),
        .min_waves = 1,
        .max_waves = 1,
        .issue_cycles = processor->family == FAMILY_GFX9 ? 4 : 1,
    };
    if (!is_host(target))
        find_wave_range(target, facts, wave_size);
    find_allocatable(target, facts);
    int by_callees = waves_by_vgprs(target, (int)MIN(facts->callee_vgprs, 2 * ADDRESSABLE_VGPRS));
    if (by_callees < target->max_waves) {
        target->max_waves = by_callees;
        target->min_waves = MIN(target->min_waves, by_callees);
        target->ceiling = CEILING_CALLEE;
    }
    return true;
}
