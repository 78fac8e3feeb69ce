// Kernels that gain and one that does not, which share variables and a function.
#include "tile.inc"

__device__ float shared_total = 2;
static __device__ float private_total;
static __device__ const float table[] = {3, 5, 7, 11, 13, 17, 19, 23};

static __device__ __attribute__((noinline)) float look_up(unsigned i) {
    return table[i % 8] + private_total;
}

extern "C" __global__ void tile(TILE_ARGUMENTS) {
    if (!__builtin_amdgcn_workitem_id_x()) {
        shared_total += table[count % 8];
        private_total += look_up(count + 1);
    }
    reduce_tile(in, out, count);
}

extern "C" __global__ void small(float *out, unsigned i) {
    out[0] = shared_total;
    out[1] = look_up(i);
}

template <int N> __global__ void counted(TILE_ARGUMENTS, int *most) {
    __hip_atomic_fetch_max(most, N, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    reduce_tile(in, out, count);
}
template __global__ void counted<1>(TILE_ARGUMENTS, int *);
