#include "ring.inc"

__global__ __launch_bounds__(256) __attribute__((amdgpu_waves_per_eu(8))) void
waves(float *all, unsigned steps) {
    ring<48>(all, steps);
}
