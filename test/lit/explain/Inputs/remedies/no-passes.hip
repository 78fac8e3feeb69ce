// with: -spillway-passes=none
#include "ring.inc"

__global__ void guarded(float *out, unsigned n) {
    __attribute__((shared)) float tile[4096];
    unsigned thread = __builtin_amdgcn_workitem_id_x();
    float sum = 1;
    tile[thread] = out[thread];
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    UNROLLED(80) sum = sum * tile[thread + i * 32] + 0.5F;
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    if (thread < n)
        out[thread] = sum;
}
