#include "ring.inc"

// The loop waits for one load after another, while a few values too many lie idle.
__global__ __launch_bounds__(256) void chase(volatile float *all, const unsigned *next,
                                                          unsigned steps) {
    unsigned at = __builtin_amdgcn_workitem_id_x();
    float idle[128];
    UNROLLED(128) __asm__ volatile("" : "=v"(idle[i]));
#pragma nounroll
    for (unsigned step = 0; step < steps; step++)
        at = next[next[next[next[at]]]];
    UNROLLED(128) __asm__ volatile("" ::"v"(idle[i]), "v"(at));
}
