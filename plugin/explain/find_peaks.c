// Finds where pressure is highest, and what is live there.
#include "explain/explain.h"

#include "analysis/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Layout *layout;
    uint32_t at;
    Peak *peak;
} Finder;

static const char *keep_text(Arena *arena, const char *text) {
    return arena_string(arena, text, strlen(text));
}

static Stay stay_of(const Finder *finder, uint32_t reg) {
    const Layout *layout = finder->layout;
    uint32_t block = block_at(layout, finder->at), rank = layout->cfg->blocks[block].rank;
    const Loop *loop = loop_of(layout->cfg, block);
    uint32_t begin = layout->starts[loop->depth ? loop->first : rank];
    uint32_t end = layout->starts[(loop->depth ? loop->last : rank) + 1];
    bool read = access_from(layout->uses[reg], begin) != access_from(layout->uses[reg], end);
    if (access_from(layout->defs[reg], begin) != access_from(layout->defs[reg], end))
        return read || loop->depth ? STAY_WORKING : STAY_WAITING;
    return !read ? STAY_PASSING : loop->depth ? STAY_INVARIANT : STAY_WORKING;
}

static ValueGroup *group_for(const Finder *finder, const SourceLoc *loc, const char *opcode,
                             uint32_t reg) {
    Peak *peak = finder->peak;
    foreach_item (group, peak->groups) {
        if (same_line(group->loc, loc) && (loc || !strcmp(group->opcode, opcode)))
            return group;
    }
    PUSH(finder->arena, peak->groups,
         (ValueGroup){copy_loc(finder->arena, loc), keep_text(finder->arena, opcode),
                      .first_reg = reg});
    return &peak->groups.items[peak->groups.count - 1];
}

static void add_variable(Arena *arena, ValueGroup *group, const char *name) {
    for (int i = 0; i < MOST_VARIABLES; i++) {
        if (!group->variables[i])
            group->variables[i] = keep_text(arena, name);
        if (!strcmp(group->variables[i], name))
            return;
    }
}

static void add_value(const Finder *finder, uint32_t reg, int words) {
    const Layout *layout = finder->layout;
    Accesses defs = layout->defs[reg];
    const SourceLoc *loc = NULL;
    const char *opcode = "an argument";
    if (defs.begin < defs.end) {
        // The last definition, unless that one only moves or merges the value.
        const Access *def = access_from(defs, finder->at + 1);
        def -= def > defs.begin;
        if (layout->positions[def->at].instr->flags & INSTR_COPY)
            def = defs.begin;
        loc = source_of_value(layout, def);
        opcode = layout->positions[def->at].instr->name;
    }
    ValueGroup *group = group_for(finder, loc, opcode, reg);
    Stay stay = stay_of(finder, reg);
    group->words += words;
    group->staying[stay] += words;
    finder->peak->staying[stay] += words;
    const Reg *info = &layout->function->regs.items[reg];
    if (info->name && !(info->flags & REG_PHYSICAL)) {
        add_variable(finder->arena, group, info->name);
        group->named_words += words;
    }
}

static int compare_groups(const void *left, const void *right) {
    const ValueGroup *a = left, *b = right;
    if (a->words != b->words)
        return b->words - a->words;
    return a->first_reg < b->first_reg ? -1 : a->first_reg > b->first_reg;
}

static void gather_values(const Finder *finder, Arena *scratch, RegFile file) {
    const Function *function = finder->layout->function;
    const Lanes *live = lanes_at_peak(scratch, finder->layout, finder->at, file);
    bool shared = false;
    for (uint32_t reg = 0; reg < function->regs.count; reg++) {
        if (live[reg] && function->regs.items[reg].file == file)
            add_value(finder, reg, words_in_sum(&function->regs.items[reg], live[reg], &shared));
    }
    Peak *peak = finder->peak;
    if (peak->groups.count)
        qsort(peak->groups.items, peak->groups.count, sizeof(ValueGroup), compare_groups);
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

// The directive nearest to the peak: the first behind it, or else the last ahead of it.
static void find_hand_schedule(const Finder *finder) {
    const Layout *layout = finder->layout;
    uint32_t rank = layout->cfg->blocks[block_at(layout, finder->at)].rank;
    const Instr *nearest = NULL;
    for (uint32_t at = layout->starts[rank]; at < layout->starts[rank + 1]; at++) {
        const Instr *instr = layout->positions[at].instr;
        if (!instr || !(instr->flags & INSTR_HAND_SCHEDULED))
            continue;
        nearest = instr;
        if (at >= finder->at)
            break;
    }
    finder->peak->hand_scheduled = nearest;
    finder->peak->schedule_loc = nearest ? copy_loc(finder->arena, nearest->loc) : NULL;
}

static void find_peak(Diagnosis *diagnosis, Arena *scratch, const Layout *layout, RegFile file) {
    Arena *arena = &diagnosis->arena;
    Peak *peak = &diagnosis->peaks[file];
    Finder finder = {arena, layout, peak_position(layout, file), peak};
    peak->live = layout->positions[finder.at].pressure.regs[file];
    peak->block = block_at(layout, finder.at);
    peak->loc = copy_loc(arena, line_near(layout, finder.at));
    const Loop *loop = loop_of(layout->cfg, peak->block);
    peak->depth = loop->depth;
    if (loop->depth)
        peak->loop_loc = copy_loc(arena, layout->function->blocks.items[loop->header].loop_loc);
    if (peak->live)
        gather_values(&finder, scratch, file);
    find_hand_schedule(&finder);
}

// Behind a call, only its results and what outlives it are live.
static int most_across_calls(const Layout *layout) {
    int most = 0;
    for (uint32_t at = 0; at + 1 < layout->count; at++) {
        const Instr *instr = layout->positions[at].instr;
        if (instr && instr->flags & INSTR_CALL)
            most = MAX(most, MIN(layout->positions[at].pressure.regs[FILE_VGPR],
                                 layout->positions[at + 1].pressure.regs[FILE_VGPR]));
    }
    return most;
}

void find_peaks(Diagnosis *diagnosis, const PassContext *context, const Function *function) {
    diagnosis->has_peaks = true;
    diagnosis->facts = function->facts;
    diagnosis->facts.processor = keep_text(&diagnosis->arena, function->facts.processor);
    diagnosis->target = diagnosis->reach = *context->target;
    if (context->target->ceiling == CEILING_CALLEE) {
        Facts alone = function->facts;
        alone.callee_vgprs = 0;
        target_init(&diagnosis->reach, &alone);
    }
    ArenaMark mark = arena_mark(context->scratch);
    // What a callee overwrites is no live value, and is explained with the call.
    Function live = *function;
    live.facts.call_clobbers = 0;
    live.facts.clobbered_vgprs = (RegMask){0};
    const Layout *layout = lay_out(context->scratch, &live, context->cfg);
    foreach_file (file)
        find_peak(diagnosis, context->scratch, layout, file);
    diagnosis->fragile = function_has(function, INSTR_WHOLE_WAVE | INSTR_IN_FLIGHT);
    diagnosis->across_calls = most_across_calls(layout);
    arena_release(context->scratch, mark);
}
