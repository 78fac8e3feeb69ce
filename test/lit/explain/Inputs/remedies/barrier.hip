#include "ring.inc"

__global__ __launch_bounds__(256) __attribute__((amdgpu_waves_per_eu(10))) void
fenced(float *__restrict out, const float *__restrict in) {
    unsigned thread = __builtin_amdgcn_workitem_id_x();
    float tile[40], sum = 0;
    UNROLLED(40) tile[i] = in[thread * 80 + 2 * i];
    __builtin_amdgcn_sched_barrier(0);
    UNROLLED(40) sum = multiply_add(sum, sum, tile[i]);
    out[thread] = sum;
}
