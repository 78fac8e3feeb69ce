// How many registers a function may use, how many waves it can have, and what sets each.
#include "explain/parts.h"

void say_floor(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Facts *facts = &explainer->diagnosis->facts;
    const Target *target = &explainer->diagnosis->target;
    int size = facts->max_group_size ? (int)facts->max_group_size : DEFAULT_GROUP_SIZE;
    switch (target->floor) {
    case FLOOR_GROUP:
        remark_more(remarks,
                    "a group of up to {GroupSize:d} work-items{Default:s} must fit, which "
                    "takes {MinWaves:d} waves on each SIMD",
                    size,
                    size == DEFAULT_GROUP_SIZE && facts->min_group_size <= 1 ? " (HIP's default)"
                                                                             : "",
                    target->min_waves);
        break;
    case FLOOR_WAVES:
        remark_more(
            remarks,
            explainer->diagnosis->waves_by_rewrite
                ? "Spillway has moved its loads, and holds it to the {MinWaves:d} waves that it had"
                : "waves-per-eu asks for at least {MinWaves:d} waves",
            target->min_waves);
        break;
    case FLOOR_NUM_VGPR:
        remark_more(remarks, "amdgpu-num-vgpr is {NumVGPR:d}", (int)facts->num_vgpr);
        break;
    case FLOOR_FILE:
        remark_more(remarks, "that is all that the register file lets one wave have");
        break;
    }
}

static void say_ceiling(Remarks *remarks, const Target *target, const Facts *facts) {
    switch (target->ceiling) {
    case CEILING_HARDWARE:
        remark_more(remarks, "the processor's limit");
        break;
    case CEILING_GROUP:
        remark_more(remarks, "limited by the group size");
        break;
    case CEILING_LDS:
        remark_more(remarks, "limited by {LDSBytes:d} bytes of LDS a group",
                    (int)(facts->lds_bytes + facts->dynamic_lds_bytes));
        break;
    case CEILING_AUTHOR:
        remark_more(remarks, "limited by waves-per-eu");
        break;
    case CEILING_CALLEE:
        remark_more(remarks, "limited by a callee that uses {CalleeVGPRs:d} VGPRs",
                    (int)facts->callee_vgprs);
        break;
    }
}

void explain_budget(const Explainer *explainer) {
    Remarks *remarks = explainer->remarks;
    const Facts *facts = &explainer->diagnosis->facts;
    const Target *target = &explainer->diagnosis->target;
    remark(remarks, REMARK_ANALYSIS, "spillway", "Budget", NULL,
           "budget: {VGPRs:d} VGPRs and {SGPRs:d} SGPRs before it spills, because ",
           target->allocatable.regs[FILE_VGPR], target->allocatable.regs[FILE_SGPR]);
    say_floor(explainer);
    remark_more(remarks, "; at most {MaxWaves:d} wave(s), with {VGPRsAtMaxWaves:d} VGPRs: ",
                target->max_waves, vgprs_for_waves(target, target->max_waves));
    say_ceiling(remarks, target, facts);
    if (facts->dynamic_lds)
        remark_more(remarks, "; dynamic LDS is not counted, and may allow fewer");
}
