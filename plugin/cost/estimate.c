#include "cost/estimate.h"

#include "analysis/liveness.h"
#include "cost/engine.h"
#include "target/dual_issue.h"

static void trace_operands(Trace *trace, const uint32_t *firsts, const Instr *instr) {
    foreach_operand (operand, instr) {
        Lanes lanes = is_def(operand) ? operand->lanes : operand->effective;
        if (!lanes || reg_of(trace->graph, operand)->flags & REG_RESERVED)
            continue;
        int first = __builtin_ctzll(lanes) / 2, end = MAX_WORDS - __builtin_clzll(lanes) / 2;
        trace_operand(trace, (Words){firsts[operand->reg] + (uint32_t)first,
                                     (uint16_t)(end - first), is_def(operand)});
    }
}

// By block: the registers that do not fit at its fullest point.
static Pressure *count_excess(Arena *scratch, const Target *target, const Function *function) {
    Pressure *excess = NEW(scratch, Pressure, function->blocks.count);
    LiveWalk walk = live_walk_new(scratch, function, analyse_liveness(scratch, function));
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        live_walk_enter(&walk, id);
        foreach_instr_reverse (instr, &function->blocks.items[id]) {
            Pressure over = live_walk_step(&walk, instr);
            foreach_file (file)
                over.regs[file] -= target->allocatable.regs[file];
            excess[id] = pressure_max(excess[id], over);
        }
    }
    return excess;
}

// SGPRs come back from the lanes of a VGPR, and VGPRs from scratch.
static void trace_reloads(Trace *trace, uint32_t block, Pressure excess) {
    for (int i = 0; i < excess.regs[FILE_SGPR]; i++)
        trace_instr(trace, block, (Timing){.unit = UNIT_VALU, .slots = 1});
    int count = excess.regs[FILE_VGPR];
    for (int i = 0; i < count; i++)
        trace_instr(trace, block, (Timing){.unit = UNIT_VMEM, .slots = 1, .scratch = true});
    if (count)
        trace_instr(trace, block, (Timing){.step = STEP_WAIT, .waits = {0, -1, -1}});
}

static const Workload *estimate_workload(Arena *arena, const Target *target,
                                         const Function *function, const Cfg *cfg, bool spills) {
    Arena scratch = {0};
    Trace trace = trace_new(&scratch, function);
    const uint32_t *firsts = number_words(&scratch, function);
    const Pressure *excess = spills ? count_excess(&scratch, target, function) : NULL;
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        trace_reloads(&trace, id, excess ? excess[id] : (Pressure){0});
        const Instr *single = NULL;
        foreach_instr (instr, &function->blocks.items[id]) {
            Timing timing = time_instr(target, instr);
            bool dual = instr->flags & INSTR_DUAL_ISSUE;
            if (dual && single && can_pair(function, single, instr))
                timing.step = STEP_PAIRED;
            if (!takes_no_time(timing))
                single = dual && timing.step != STEP_PAIRED ? instr : NULL;
            trace_instr(&trace, id, timing);
            trace_operands(&trace, firsts, instr);
            trace_callee(&trace, instr->callee);
        }
    }
    const Workload *workload = measure_workload(arena, target, &trace, cfg, false);
    arena_free(&scratch);
    return workload;
}

Figures estimate_figures(Arena *arena, const Target *target, const Function *function,
                         const Cfg *cfg, Pressure peak) {
    Figures figures = {0};
    foreach_file (file) {
        figures.used.regs[file] = MIN(peak.regs[file], target->allocatable.regs[file]);
        *(file == FILE_SGPR ? &figures.sgpr_spills : &figures.vgpr_spills) +=
            peak.regs[file] - figures.used.regs[file];
    }
    figures.tier = tier_of(target, figures.used);
    figures.workload =
        estimate_workload(arena, target, function, cfg, !fits(peak, target->allocatable));
    return figures;
}

// Of the block's instructions, as many as could at best share another one's issue slot.
static int most_pairs(const Block *block) {
    int either = 0, all = 0;
    foreach_instr (instr, block) {
        bool dual = (instr->flags & (INSTR_DUAL_ISSUE | INSTR_COPY)) == INSTR_DUAL_ISSUE;
        all += dual;
        either += dual && !(instr->flags & INSTR_DUAL_SECOND);
    }
    return MIN(either, all / 2);
}

const Workload *least_workload(Arena *arena, const Target *target, const Function *function,
                               const Cfg *cfg) {
    Arena scratch = {0};
    Trace trace = trace_new(&scratch, function);
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        int pairs = most_pairs(&function->blocks.items[id]);
        foreach_instr (instr, &function->blocks.items[id]) {
            // Later passes remove many a scalar instruction, and any copy.
            if ((instr->unit == UNIT_SALU && !instr->callee) || instr->flags & INSTR_COPY ||
                (instr->flags & INSTR_DUAL_ISSUE && pairs-- > 0))
                continue;
            trace_instr(&trace, id, time_instr(target, instr));
            trace_callee(&trace, instr->callee);
        }
    }
    const Workload *workload = measure_workload(arena, target, &trace, cfg, true);
    arena_free(&scratch);
    return workload;
}
