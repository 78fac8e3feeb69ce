#include "explain/explain.h"

#include "analysis/layout.h"

#include <stdlib.h>
#include <string.h>

#define PASS "spillway"

enum { MOST_GROUPS = 6, MOST_NAMES = 4, DEFAULT_GROUP_SIZE = 1024 };

// Why a value is live at the peak.
typedef enum {
    STAY_WORKING,
    STAY_PASSING,   // nothing touches it in the peak's innermost loop, or else in its block
    STAY_INVARIANT, // that loop only reads it
    STAY_WAITING,   // outside loops: the block makes it, and only a later block reads it
    STAY_COUNT
} Stay;

// The live values that come from one source line, or without lines from one kind of instruction.
typedef struct {
    const SourceLoc *loc;
    const char *opcode;
    int words, named_words;
    int staying[STAY_COUNT];
    uint32_t first_reg;
    const char *names[MOST_NAMES];
} Group;

typedef struct {
    const PassContext *context;
    const Layout *layout;
    const Figures *figures;
    RegFile file; // the one that is short
    uint32_t at;
    const SourceLoc *loc;
    LIST(Group) groups;
    int staying[STAY_COUNT];
} Peak;

static void explain_floor(const PassContext *context, const Facts *facts) {
    Remarks *remarks = context->remarks;
    int size = facts->max_group_size ? (int)facts->max_group_size : DEFAULT_GROUP_SIZE;
    switch (context->target->floor) {
    case FLOOR_GROUP:
        remark_more(remarks,
                    "a group of up to {GroupSize:d} work-items{Default:s} must fit, which "
                    "takes {MinWaves:d} waves on each SIMD",
                    size,
                    size == DEFAULT_GROUP_SIZE && facts->min_group_size <= 1 ? " (HIP's default)"
                                                                             : "",
                    context->target->min_waves);
        break;
    case FLOOR_WAVES:
        remark_more(remarks, "waves-per-eu asks for at least {MinWaves:d} waves",
                    context->target->min_waves);
        break;
    case FLOOR_NUM_VGPR:
        remark_more(remarks, "amdgpu-num-vgpr is {NumVGPR:d}", (int)facts->num_vgpr);
        break;
    case FLOOR_FILE:
        remark_more(remarks, "that is all that the register file lets one wave have");
        break;
    }
}

static void explain_ceiling(const PassContext *context, const Facts *facts) {
    Remarks *remarks = context->remarks;
    switch (context->target->ceiling) {
    case CEILING_HARDWARE:
        remark_more(remarks, "the processor's limit");
        break;
    case CEILING_GROUP:
        remark_more(remarks, "limited by the group size");
        break;
    case CEILING_LDS:
        remark_more(remarks, "limited by {LDSBytes:d} bytes of LDS a group", (int)facts->lds_bytes);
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

static void explain_budget(const PassContext *context, const Facts *facts) {
    const Target *target = context->target;
    remark(context->remarks, REMARK_ANALYSIS, PASS, "Budget", NULL,
           "budget: {VGPRs:d} VGPRs and {SGPRs:d} SGPRs before it spills, because ",
           target->allocatable.regs[FILE_VGPR], target->allocatable.regs[FILE_SGPR]);
    explain_floor(context, facts);
    remark_more(context->remarks,
                "; at most {MaxWaves:d} waves, with {VGPRsAtMaxWaves:d} VGPRs: ", target->max_waves,
                vgprs_for_waves(target, target->max_waves));
    explain_ceiling(context, facts);
    if (facts->dynamic_lds)
        remark_more(context->remarks, "; dynamic LDS is not counted, and may allow fewer");
}

static Stay stay_of(const Peak *peak, uint32_t reg) {
    const Layout *layout = peak->layout;
    uint32_t block = block_at(layout, peak->at), rank = layout->cfg->blocks[block].rank;
    const Loop *loop = loop_of(layout->cfg, block);
    uint32_t begin = layout->starts[loop->depth ? loop->first : rank];
    uint32_t end = layout->starts[(loop->depth ? loop->last : rank) + 1];
    bool read = access_from(layout->uses[reg], begin) != access_from(layout->uses[reg], end);
    if (access_from(layout->defs[reg], begin) != access_from(layout->defs[reg], end))
        return read || loop->depth ? STAY_WORKING : STAY_WAITING;
    return !read ? STAY_PASSING : loop->depth ? STAY_INVARIANT : STAY_WORKING;
}

static bool is_same_origin(const Group *a, const Group *b) {
    if (!a->loc || !b->loc)
        return a->loc == b->loc && !strcmp(a->opcode, b->opcode);
    return a->loc->line == b->loc->line &&
           !strcmp(a->loc->file ? a->loc->file : "", b->loc->file ? b->loc->file : "");
}

static void add_name(Group *group, const char *name) {
    for (int i = 0; i < MOST_NAMES; i++) {
        if (!group->names[i])
            group->names[i] = name;
        if (!strcmp(group->names[i], name))
            return;
    }
}

static void add_value(Peak *peak, uint32_t reg, int words) {
    const Layout *layout = peak->layout;
    Accesses defs = layout->defs[reg];
    Group value = {.opcode = "an argument", .first_reg = reg};
    if (defs.begin < defs.end) {
        // The last definition, unless that one only moves or merges the value.
        const Access *def = access_from(defs, peak->at + 1);
        def -= def > defs.begin;
        if (layout->positions[def->at].instr->flags & INSTR_COPY)
            def = defs.begin;
        value.loc = source_of_value(layout, def);
        value.opcode = layout->positions[def->at].instr->name;
    }
    Group *group = NULL;
    foreach_item (other, peak->groups)
        group = !group && is_same_origin(other, &value) ? other : group;
    if (!group) {
        PUSH(peak->context->scratch, peak->groups, value);
        group = &peak->groups.items[peak->groups.count - 1];
    }
    Stay stay = stay_of(peak, reg);
    group->words += words;
    group->staying[stay] += words;
    peak->staying[stay] += words;
    const Reg *info = &layout->function->regs.items[reg];
    if (info->name && !(info->flags & REG_PHYSICAL)) {
        add_name(group, info->name);
        group->named_words += words;
    }
}

static int compare_groups(const void *left, const void *right) {
    const Group *a = left, *b = right;
    if (a->words != b->words)
        return b->words - a->words;
    return a->first_reg < b->first_reg ? -1 : a->first_reg > b->first_reg;
}

static void gather_values(Peak *peak) {
    Arena *scratch = peak->context->scratch;
    const Layout *layout = peak->layout;
    const Function *function = layout->function;
    const Lanes *live = lanes_at_peak(scratch, layout, peak->at, peak->file);
    bool shared = false;
    for (uint32_t reg = 0; reg < function->regs.count; reg++) {
        if (live[reg] && function->regs.items[reg].file == peak->file)
            add_value(peak, reg, words_in_sum(&function->regs.items[reg], live[reg], &shared));
    }
    if (peak->groups.count)
        qsort(peak->groups.items, peak->groups.count, sizeof(Group), compare_groups);
}

// The nearest source line at or behind `at`, or else ahead of it.
static const SourceLoc *line_near(const Layout *layout, uint32_t at) {
    for (uint32_t step = 0; step < layout->count; step++) {
        uint32_t place = at + step < layout->count ? at + step : layout->count - 1 - step;
        const Instr *instr = layout->positions[place].instr;
        if (instr && instr->loc && instr->loc->line)
            return instr->loc;
    }
    return NULL;
}

static void explain_peak(const Peak *peak, bool changed) {
    Remarks *remarks = peak->context->remarks;
    const Layout *layout = peak->layout;
    const Loop *loop = loop_of(layout->cfg, block_at(layout, peak->at));
    remark(remarks, REMARK_ANALYSIS, PASS, "Peak", peak->loc,
           changed ? "peak after Spillway's passes" : "peak");
    remark_more(remarks, ": {Live:d} {File:s}s are live",
                layout->positions[peak->at].pressure.regs[peak->file], file_name(peak->file));
    if (peak->loc)
        remark_more(remarks, " at line {Line:d}", (int)peak->loc->line);
    else
        remark_more(remarks, " in block {Block:d}", (int)block_at(layout, peak->at));
    if (loop->depth)
        remark_more(remarks, ", in a loop of depth {Depth:d}", (int)loop->depth);
    // A loop's last branch carries the line of its `for` or `while`.
    uint32_t end = loop->depth ? loop_end(layout, loop) : 0;
    const Instr *latch = end ? layout->positions[end - 1].instr : NULL;
    if (latch && latch->loc && latch->loc->line)
        remark_more(remarks, " (line {LoopLine:d})", (int)latch->loc->line);
    if (peak->staying[STAY_PASSING])
        remark_more(remarks, "; {Passing:d} of them only pass through",
                    peak->staying[STAY_PASSING]);
    if (!peak->loc)
        remark_more(remarks, "; compile with -g or -gline-tables-only to see source lines");
}

static void explain_group(const Peak *peak, const Group *group) {
    Remarks *remarks = peak->context->remarks;
    remark(remarks, REMARK_ANALYSIS, PASS, "LiveValues", group->loc,
           "live at the peak: {Registers:d} {File:s}(s) ", group->words, file_name(peak->file));
    if (group->loc)
        remark_more(remarks, "for line {Line:d}", (int)group->loc->line);
    else
        remark_more(remarks, "from {Instruction:s}", group->opcode);
    // An index among a hundred nameless temporaries must not lend them its name.
    if (2 * group->named_words >= group->words) {
        for (int i = 0; i < MOST_NAMES && group->names[i]; i++)
            remark_more(remarks, i ? ", {Variable:s}" : " ({Variable:s}", group->names[i]);
        remark_more(remarks, ")");
    }
    static const char *const notes[STAY_COUNT] = {
        [STAY_PASSING] = "{Passing:d} only pass through",
        [STAY_INVARIANT] = "{Invariant:d} never change in the loop",
        [STAY_WAITING] = "{Waiting:d} wait for a later block"};
    const char *joint = ", of which ";
    for (Stay stay = STAY_PASSING; stay < STAY_COUNT; stay++) {
        if (!group->staying[stay])
            continue;
        remark_more(remarks, joint);
        remark_more(remarks, notes[stay], group->staying[stay]);
        joint = " and ";
    }
}

// The idle values that hold most, if they make up at least `enough` registers.
static Stay worst_stay(const Peak *peak, int enough) {
    Stay worst = STAY_PASSING;
    for (Stay stay = STAY_PASSING; stay < STAY_COUNT; stay++)
        worst = peak->staying[stay] > peak->staying[worst] ? stay : worst;
    return peak->staying[worst] >= MAX(enough, 1) ? worst : STAY_WORKING;
}

static void advise_on_values(const Peak *peak, int missing) {
    static const char *const advice[STAY_COUNT][2] = {
        [STAY_WORKING] = {"hold fewer of", " at a time, with a smaller tile or less unrolling"},
        [STAY_PASSING] = {"compute or load", " after the peak, not ahead of it"},
        [STAY_INVARIANT] = {"compute or load", " inside the loop, not ahead of it"},
        [STAY_WAITING] = {"use", " in the block that makes them"}};
    Remarks *remarks = peak->context->remarks;
    if (!peak->groups.count)
        return;
    // A few idle values are not worth the reader's time, even if few registers are missing.
    int live = peak->layout->positions[peak->at].pressure.regs[peak->file];
    Stay stay = worst_stay(peak, MAX((missing + 1) / 2, live / 16));
    const Group *most = peak->groups.items;
    foreach_item (group, peak->groups)
        most = group->staying[stay] > most->staying[stay] ? group : most;
    bool may_sink = stay != STAY_WORKING && !has_pass(peak->context->options->passes, PASS_SINK);
    remark_more(remarks, may_sink ? "; let Spillway's sink pass run, or " : "; ");
    remark_more(remarks, advice[stay][0]);
    if (most->loc)
        remark_more(remarks, " the values for line {Line:d}", (int)most->loc->line);
    else
        remark_more(remarks, " the values from {Instruction:s}", most->opcode);
    remark_more(remarks, advice[stay][1]);
    // Often the source does just that already.
    if (stay != STAY_WORKING)
        remark_more(remarks, " (where LLVM has moved them, an empty asm volatile pins them)");
}

static void advise_on_spills(const Peak *peak) {
    const Target *target = peak->context->target;
    Remarks *remarks = peak->context->remarks;
    int live = peak->layout->positions[peak->at].pressure.regs[peak->file];
    int missing = MAX(1, live - target->allocatable.regs[peak->file]);
    remark(remarks, REMARK_ANALYSIS, PASS, "WayOut", peak->loc,
           "way out: at least {Missing:d} {File:s}(s) too many to stop spilling", missing,
           file_name(peak->file));
    // Idle values are the better thing to give up, because a lower floor costs waves.
    bool floor_helps = peak->file != FILE_SGPR && worst_stay(peak, missing) == STAY_WORKING;
    if (floor_helps && target->floor == FLOOR_GROUP)
        remark_more(remarks, "; if the kernel is launched with smaller groups, say so with "
                             "__launch_bounds__ or reqd_work_group_size");
    else if (floor_helps && target->floor != FLOOR_FILE)
        remark_more(remarks, target->floor == FLOOR_WAVES ? "; lower waves-per-eu"
                                                          : "; raise amdgpu-num-vgpr");
    else
        advise_on_values(peak, missing);
}

static int highest(const Layout *layout, RegFile file) {
    return layout->positions[peak_position(layout, file)].pressure.regs[file];
}

static void advise_on_waves(const Peak *peak) {
    const Target *target = peak->context->target;
    Pressure used = peak->figures->used;
    int waves = peak->figures->tier + 1;
    while (waves_of_tier(target, waves) == waves_of_tier(target, peak->figures->tier))
        waves++;
    int missing = peak->file == FILE_SGPR
                      ? used.regs[FILE_SGPR] - sgprs_for_waves(target, waves)
                      : vector_footprint(target, used) - vgprs_for_waves(target, waves);
    int vgprs = peak->file == FILE_SGPR ? 0 : vgprs_for_waves(target, waves);
    waves = vgprs ? occupancy(target, (Pressure){{0, vgprs, 0}}) : waves_of_tier(target, waves);
    remark(peak->context->remarks, REMARK_ANALYSIS, PASS, "WayOut", peak->loc,
           "way out: {Missing:d} {File:s}(s) too many for {NextWaves:d} waves", MAX(missing, 1),
           file_name(peak->file), waves);
    int overhead = used.regs[peak->file] - highest(peak->layout, peak->file);
    if (overhead >= MAX(missing, 1)) {
        remark_more(peak->context->remarks,
                    "; the live values would fit, but alignment{Clauses:s} and allocation take "
                    "{Overhead:d} more",
                    peak->layout->function->facts.xnack ? ", memory clauses" : "", overhead);
        if (!has_pass(peak->context->options->passes, PASS_SCHEDULE)) {
            remark_more(peak->context->remarks, "; let Spillway's passes run");
            return;
        }
    }
    advise_on_values(peak, missing);
}

static RegFile short_file(const Target *target, const Layout *layout, const Figures *figures) {
    Pressure vectors = figures->used;
    vectors.regs[FILE_SGPR] = 0;
    bool scalars_limit = figures->sgpr_spills || tier_of(target, vectors) > figures->tier;
    if (scalars_limit && !figures->vgpr_spills)
        return FILE_SGPR;
    return highest(layout, FILE_AGPR) > highest(layout, FILE_VGPR) ? FILE_AGPR : FILE_VGPR;
}

void explain_pressure(const PassContext *context, const Function *function, const Figures *figures,
                      bool changed) {
    if (is_host(context->target))
        return;
    explain_budget(context, &function->facts);
    ArenaMark mark = arena_mark(context->scratch);
    Peak peak = {.context = context,
                 .layout = lay_out(context->scratch, function, context->cfg),
                 .figures = figures};
    peak.file = short_file(context->target, peak.layout, figures);
    peak.at = peak_position(peak.layout, peak.file);
    peak.loc = line_near(peak.layout, peak.at);
    gather_values(&peak);
    explain_peak(&peak, changed);
    bool spills = figures->vgpr_spills || figures->sgpr_spills;
    if (spills || waves_of_tier(context->target, figures->tier) < context->target->max_waves) {
        for (uint32_t i = 0; i < MIN(peak.groups.count, MOST_GROUPS); i++)
            explain_group(&peak, &peak.groups.items[i]);
        (spills ? advise_on_spills : advise_on_waves)(&peak);
    }
    arena_release(context->scratch, mark);
}
