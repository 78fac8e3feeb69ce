#include "ring.inc"

static __attribute__((device)) __attribute__((noinline)) void report(float *log, float *sums) {
    UNROLLED(12) log[i] = sums[i];
}

__global__ __launch_bounds__(256) void checked(float *all, float *log, unsigned n) {
    float *own = all + __builtin_amdgcn_workitem_id_x(), sums[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    for (unsigned k = 0; k < n; k++) {
        UNROLLED(12) sums[i] = multiply_add(sums[i], own[k + i], 1);
        if (own[k] < 0)
            report(log, sums);
        else if (own[k] > 9)
            report(log, own);
    }
    UNROLLED(12) own[i * 256] = sums[i];
}
