#include "target/target.h"

#include <string.h>

// clang-format off
static const Processor processors[] = {
    // names
    // family, design, waves, VGPR file and granule, AGPRs, LDS and its granule, extra SGPRs
    {"gfx900 gfx902 gfx904 gfx909 gfx90c gfx9-generic",
     FAMILY_GFX9, DESIGN_VEGA, 10, 256, 4, AGPRS_NONE, 64, 512, 2},
    {"gfx906",
     FAMILY_GFX9, DESIGN_VEGA20, 10, 256, 4, AGPRS_NONE, 64, 512, 2},
    {"gfx908",
     FAMILY_GFX9, DESIGN_VEGA20, 10, 256, 4, AGPRS_SEPARATE, 64, 512, 2},
    {"gfx90a",
     FAMILY_GFX9, DESIGN_CDNA2, 8, 512, 8, AGPRS_UNIFIED, 64, 512, 2},
    {"gfx942 gfx9-4-generic",
     FAMILY_GFX9, DESIGN_CDNA3, 8, 512, 8, AGPRS_UNIFIED, 64, 512, 6},
    {"gfx950",
     FAMILY_GFX9, DESIGN_CDNA3, 8, 512, 8, AGPRS_UNIFIED, 160, 1280, 6},
    {"gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic",
     FAMILY_GFX10, DESIGN_RDNA, 20, 512, 4, AGPRS_NONE, 64, 512, 2},
    {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic",
     FAMILY_GFX10, DESIGN_RDNA, 16, 512, 8, AGPRS_NONE, 64, 512, 2},
    {"gfx1100 gfx1101 gfx1151",
     FAMILY_GFX11, DESIGN_RDNA3, 16, 768, 12, AGPRS_NONE, 64, 512, 2},
    {"gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx1154 gfx11-generic "
     "gfx1170 gfx1171 gfx1172 gfx11-7-generic",
     FAMILY_GFX11, DESIGN_RDNA3, 16, 512, 8, AGPRS_NONE, 64, 512, 2},
    {"gfx1200 gfx1201 gfx12-generic",
     FAMILY_GFX12, DESIGN_RDNA4, 16, 768, 12, AGPRS_NONE, 64, 512, 2},
    {"x86-64",
     FAMILY_HOST, DESIGN_HOST, 1, 16, 1, AGPRS_NONE, 0, 1, 0},
};
// clang-format on

enum {
    GFX9_SGPRS = 102,
    GFX9_SGPR_FILE = 800,
    GFX9_SGPR_GRANULE = 16, // the trap handler takes one more
    RDNA_SGPRS = 106,
    HOST_GPRS = 14,
    XNACK_EXTRA_SGPRS = 4,
    AGPR_ALIGNMENT = 4, // of the first AGPR in a unified file
    MOST_VGPR_BLOCKS = 8,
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

static GroupHome group_home(const Processor *processor, const Facts *facts) {
    bool rdna = processor->family >= FAMILY_GFX10;
    int units = rdna && !facts->cu_mode ? 2 : 1;
    int simds = rdna ? 2 * units : 4;
    return (GroupHome){simds, simds * processor->max_waves, BARRIERS_PER_CU * units,
                       processor->lds_kib * 1024 * units};
}

static int resident_groups(GroupHome home, int group_waves, int lds_bytes) {
    // A group of one wave needs no barrier.
    int groups =
        group_waves == 1 ? home.wave_slots : MIN(home.wave_slots / group_waves, home.barriers);
    return lds_bytes ? MIN(groups, home.lds_bytes / lds_bytes) : groups;
}

// On the fullest SIMD, if registers allow `waves` on each.
static int launched_waves(GroupHome home, int waves, int group_waves, int lds_bytes) {
    home.wave_slots = waves * home.simds;
    int groups = MAX(1, resident_groups(home, group_waves, lds_bytes));
    return MIN(waves, divide_up(groups * group_waves, home.simds));
}

int waves_of_tier(const Target *target, int tier) {
    return launched_waves(target->home, tier, target->largest_group, target->lds_bytes);
}

bool is_tier(const Target *target, int waves) {
    for (int group = target->largest_group; waves > 1 && group >= target->smallest_group; group--) {
        GroupHome more = target->home, fewer = more;
        more.wave_slots = waves * more.simds;
        fewer.wave_slots = (waves - 1) * more.simds;
        if (resident_groups(more, group, target->lds_bytes) >
            resident_groups(fewer, group, target->lds_bytes))
            return true;
    }
    return waves <= 1;
}

static int tier_from(const Target *target, int waves) {
    while (!is_tier(target, waves))
        waves--;
    return waves;
}

// LLVM looks at the two ends of the range of group sizes. If the large end holds more waves, it
// also tries as many groups as the small end has, each grown to fill the free slots.
static int llvm_waves_by_groups(const Target *target, int lds_bytes) {
    GroupHome home = target->home;
    int smallest = target->smallest_group, largest = target->largest_group;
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

// Returns the most waves that waves-per-eu leaves.
static int find_llvm_wave_range(Target *target, const Facts *facts) {
    int all = target->processor->max_waves;
    target->llvm_max_waves = llvm_waves_by_groups(target, (int)facts->lds_bytes);
    target->min_waves =
        MIN(divide_up(target->largest_group, target->home.simds), target->llvm_max_waves);
    target->floor = target->min_waves > 1 ? FLOOR_GROUP : FLOOR_FILE;

    // LLVM ignores a request that the group size or LDS contradicts.
    int least = (int)MAX(facts->min_waves, 1),
        most = facts->max_waves ? (int)facts->max_waves : all;
    if (least < target->min_waves || least > target->llvm_max_waves || least > most || most > all)
        return all;
    if (least > target->min_waves) {
        target->min_waves = least;
        target->floor = FLOOR_WAVES;
    }
    // LLVM keeps waves out by claiming more VGPRs, and one wave can claim only so many.
    most = MAX(most, waves_by_vgprs(target, target->most_vgprs));
    target->llvm_max_waves = MIN(target->llvm_max_waves, most);
    return most;
}

static void lower_ceiling(Target *target, int waves, Ceiling ceiling) {
    int tier = tier_from(target, MIN(waves, target->top_tier));
    if (waves_of_tier(target, tier) < target->max_waves)
        target->ceiling = ceiling;
    target->top_tier = tier;
    target->max_waves = waves_of_tier(target, tier);
}

static void find_wave_range(Target *target, const Facts *facts) {
    const Processor *processor = target->processor;
    int largest =
        facts->max_group_size ? (int)MIN(facts->max_group_size, MAX_GROUP_SIZE) : MAX_GROUP_SIZE;
    int smallest = (int)MIN(MAX(facts->min_group_size, 1), (uint32_t)largest);
    target->smallest_group = divide_up(smallest, target->wave_size);
    target->largest_group = divide_up(largest, target->wave_size);
    int by_author = find_llvm_wave_range(target, facts);
    if (!facts->kernel) // groups are its callers' business
        target->smallest_group = target->largest_group = 1;

    target->top_tier = target->max_waves = processor->max_waves;
    lower_ceiling(target, processor->max_waves, CEILING_GROUP);
    int64_t lds = MIN((int64_t)facts->lds_bytes + facts->dynamic_lds_bytes, 1 << 30);
    target->lds_bytes = divide_up((int)lds, processor->lds_granule) * processor->lds_granule;
    lower_ceiling(target, processor->max_waves, CEILING_LDS);
    lower_ceiling(target, by_author, CEILING_AUTHOR);
}

int vgprs_for_waves(const Target *target, int waves) {
    int share = target->vgpr_file / waves / target->vgpr_granule * target->vgpr_granule;
    return MIN(share, target->most_vgprs);
}

static int llvm_sgprs_for_waves(const Target *target, int waves) {
    if (target->processor->family != FAMILY_GFX9)
        return is_host(target) ? HOST_GPRS : RDNA_SGPRS;
    static const int from_8_waves[] = {100, 88, 80};
    return waves < 8 ? GFX9_SGPRS : from_8_waves[MIN(waves, 10) - 8] - target->extra_sgprs;
}

int sgprs_for_waves(const Target *target, int waves) {
    int by_llvm = llvm_sgprs_for_waves(target, waves);
    if (target->processor->family != FAMILY_GFX9)
        return by_llvm;
    int granules = GFX9_SGPR_FILE / waves / GFX9_SGPR_GRANULE - 1;
    return MIN(by_llvm, granules * GFX9_SGPR_GRANULE - target->extra_sgprs);
}

int vector_footprint(const Target *target, Pressure used) {
    int vgprs = used.regs[FILE_VGPR], agprs = used.regs[FILE_AGPR];
    if (target->processor->agprs == AGPRS_UNIFIED && agprs)
        return divide_up(vgprs, AGPR_ALIGNMENT) * AGPR_ALIGNMENT + agprs;
    return MAX(vgprs, agprs);
}

static int waves_by_registers(const Target *target, Pressure used, int most,
                              int (*sgpr_limit)(const Target *, int)) {
    int waves = MIN(most, waves_by_vgprs(target, vector_footprint(target, used)));
    int sgprs = MIN(used.regs[FILE_SGPR], sgpr_limit(target, 1));
    while (sgprs > sgpr_limit(target, waves))
        waves--;
    return waves;
}

int tier_of(const Target *target, Pressure used) {
    return tier_from(target, waves_by_registers(target, used, target->top_tier, sgprs_for_waves));
}

int occupancy(const Target *target, Pressure used) {
    return waves_of_tier(target, tier_of(target, used));
}

int llvm_occupancy(const Target *target, Pressure used) {
    return waves_by_registers(target, used, target->llvm_max_waves, llvm_sgprs_for_waves);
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

int reachable_min_waves(const Target *target, const Facts *facts) {
    if (!facts->kernel || target->floor != FLOOR_WAVES || target->top_tier >= target->min_waves)
        return 0;
    Target without_lds = *target;
    without_lds.lds_bytes = 0;
    int by_lds = tier_from(target, target->min_waves);
    return by_lds < tier_from(&without_lds, target->min_waves) ? by_lds : 0;
}

static void find_allocatable(Target *target, const Facts *facts) {
    int footprint = vgprs_for_waves(target, target->min_waves);
    if (footprint == target->most_vgprs)
        target->floor = FLOOR_FILE;
    uint64_t asked =
        (uint64_t)facts->num_vgpr * (target->processor->agprs == AGPRS_UNIFIED ? 2 : 1);
    if (asked && asked < (uint64_t)footprint) {
        footprint = (int)asked;
        target->floor = FLOOR_NUM_VGPR;
    }
    int vgprs = MIN(footprint, REGS_IN_FILE);
    target->allocatable = (Pressure){{llvm_sgprs_for_waves(target, target->min_waves), vgprs,
                                      target->processor->agprs == AGPRS_NONE ? 0 : vgprs}};
    // A host knows better: it also sees what is reserved for the stack and for spill code.
    if (facts->allocatable[FILE_VGPR]) {
        foreach_file (file)
            target->allocatable.regs[file] = (int)MIN(facts->allocatable[file], REGS_IN_FILE);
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
        .wave_size = wave_size,
        .vgpr_file = processor->vgpr_file * 64 / wave_size,
        .vgpr_granule = processor->vgpr_granule * 64 / wave_size,
        .extra_sgprs = MAX(processor->extra_sgprs, facts->xnack && !rdna ? XNACK_EXTRA_SGPRS : 0),
        .most_vgprs = REGS_IN_FILE * (processor->agprs == AGPRS_UNIFIED ? 2 : 1),
        .home = group_home(processor, facts),
        .smallest_group = 1,
        .largest_group = 1,
        .waves_unknown = facts->dynamic_lds || !facts->kernel,
        .min_waves = 1,
        .max_waves = 1,
        .top_tier = 1,
        .llvm_max_waves = 1,
    };
    if (facts->vgpr_block && processor->family >= FAMILY_GFX12) {
        target->vgpr_granule = (int)facts->vgpr_block;
        target->most_vgprs = MOST_VGPR_BLOCKS * target->vgpr_granule;
    }
    if (!is_host(target))
        find_wave_range(target, facts);
    find_allocatable(target, facts);
    int by_callees = waves_by_vgprs(target, (int)MIN(facts->callee_vgprs, 2 * REGS_IN_FILE));
    lower_ceiling(target, by_callees, CEILING_CALLEE);
    target->llvm_max_waves = MIN(target->llvm_max_waves, by_callees);
    target->min_waves = MIN(target->min_waves, by_callees);
    return true;
}
