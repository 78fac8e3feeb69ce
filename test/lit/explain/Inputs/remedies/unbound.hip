#include "ring.inc"

template <int N>
__global__ void unbound(float *all, unsigned steps) {
    ring<N>(all, steps);
}
void *instance = (void *)unbound<72>;
