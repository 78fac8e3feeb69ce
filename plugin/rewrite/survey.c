#include "rewrite/survey.h"

#include "rewrite/effects.h"
#include "rewrite/tuning.h"

#include <math.h>

static double least_promise(const Kernel *kernel, double work, Aim aim) {
    double size = kernel->size;
    switch (aim) {
    case AIM_SCRATCH:
        return size <= MAX_SIZE_FOR_SCRATCH ? 0 : INFINITY;
    case AIM_SPILLS:
        return size / SIZE_PER_WORD_UNPACKED;
    case AIM_REGISTERS:
        return size / SIZE_PER_WORD_SAVED;
    case AIM_WORK:
        return work * MAX(LEAST_WORK_SAVED, size / SIZE_FOR_ALL_WORK / 2);
    default:
        return work * MAX(LEAST_PROMISE, size / SIZE_FOR_ALL_WORK);
    }
}

// If each load were waited for alone.
static double most_waiting(const Kernel *kernel) {
    double waiting = 0;
    foreach_item (node, kernel->nodes) {
        foreach_ir_instr (instr, (*node)->block)
            waiting +=
                is_global_read(kernel, instr, &(Read){0}) * LOAD_LATENCY * (*node)->frequency;
    }
    return waiting;
}

Survey survey_kernel(Kernel *kernel) {
    double promises[REWRITE_COUNT], work = total_work(kernel);
    RewriteSet early = aimed_at(AIM_LATENCY), surveyed = ALL_REWRITES;
    if (most_waiting(kernel) < least_promise(kernel, work, AIM_LATENCY))
        surveyed &= ~early; // they take longest to survey
    kernel->dry_run = true;
    RewriteSet applying = run_rewrites(kernel, surveyed, promises), set = 0;
    for (unsigned i = 0; i < REWRITE_COUNT; i++) {
        if (applying >> i & 1 && promises[i] >= least_promise(kernel, work, rewrites[i].aim))
            set |= 1U << i;
    }
    bool waits_in_loops = set & made_by(prefetch_loads);
    // Inlining lays loads open, and a prefetch is the better way to batch.
    set |= set & aimed_at(AIM_SCRATCH) ? early : set & early ? first_of(early) : 0;
    // Where copies are compiled anyway, they show whether there are spills.
    return set ? (Survey){set | aimed_at(AIM_SPILLS), applying & aimed_at(AIM_WORK), waits_in_loops}
               : (Survey){0};
}
