#include "rewrite/fusion.h"
#include "rewrite/rewrites.h"

// Inlining and arrays lay values open for the rest. Prefetching takes whole groups of loads, and
// batching what it leaves. Addresses and uniform values come last, since they add anchors.
const Rewrite rewrites[REWRITE_COUNT] = {
    {"inlining", AIM_SCRATCH, inline_calls},
    {"private arrays", AIM_SCRATCH, promote_arrays},
    {"unpacking", AIM_SPILLS, unpack_vectors},
    {"delayed loads", AIM_SPILLS, delay_lds_loads},
    {"tiled accumulators", AIM_SPILLS, tile_accumulators},
    {"narrow products", AIM_WORK, narrow_products},
    {"constant products", AIM_WORK, shift_products},
    {"spread bits", AIM_WORK, spread_bits},
    {"byte vectors", AIM_WORK, split_byte_vectors},
    {"shared divisors", AIM_WORK, share_divisors},
    {"bounds checks", AIM_WORK, share_bounds_checks},
    {"shared accumulators", AIM_REGISTERS, share_accumulators},
    {"prefetching", AIM_LATENCY, prefetch_loads},
    {"batching loads", AIM_LATENCY, batch_loads},
    {"scalar bases", AIM_REGISTERS, use_scalar_bases},
    {"uniform values", AIM_REGISTERS, hold_uniform_values},
};

RewriteSet run_rewrites(Kernel *kernel, RewriteSet set, double *promises) {
    RewriteSet applied = 0;
    uint64_t fusions = kernel->dry_run ? 0 : count_fusions(kernel);
    for (unsigned i = 0; i < REWRITE_COUNT; i++) {
        double promise = set >> i & 1 ? rewrites[i].run(kernel) : 0;
        if (promises)
            promises[i] = promise;
        applied |= (RewriteSet)(promise > 0) << i;
        if (promise <= 0 || kernel->dry_run)
            continue;
        if (!kernel_refresh(kernel))
            break;
        if (count_fusions(kernel) != fusions) {
            kernel->inexact = 1U << i;
            break;
        }
    }
    return applied;
}

RewriteSet aimed_at(Aim aim) {
    RewriteSet set = 0;
    for (unsigned i = 0; i < REWRITE_COUNT; i++)
        set |= (RewriteSet)(rewrites[i].aim == aim) << i;
    return set;
}

RewriteSet made_by(double (*run)(Kernel *kernel)) {
    unsigned i = 0;
    while (rewrites[i].run != run)
        i++;
    return 1U << i;
}
