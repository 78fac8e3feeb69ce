#include "ring.inc"

__global__ __launch_bounds__(256) __attribute__((amdgpu_num_vgpr(24))) void
capped(float *all, unsigned steps) {
    ring<32>(all, steps);
}
