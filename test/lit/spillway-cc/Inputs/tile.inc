// Code for which LLVM spills, and the little of HIP that the tests need.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

typedef float Quad __attribute__((ext_vector_type(4)));
#define TILE_ARGUMENTS const Quad *in, Quad *out, unsigned count

// LLVM sinks the arithmetic under the condition, and leaves all the loads above the barrier.
__device__ inline __attribute__((always_inline)) void reduce_tile(TILE_ARGUMENTS) {
    __attribute__((shared)) Quad tile[1024 + 40];
    unsigned lane = __builtin_amdgcn_workitem_id_x();
    tile[lane] = tile[lane + 40] = in[0];
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    Quad sum = in[lane];
#pragma unroll
    for (int i = 0; i < 40; i++)
        sum = sum * tile[lane + i] + 0.5f;
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    if (lane < count)
        out[lane] = sum;
}
