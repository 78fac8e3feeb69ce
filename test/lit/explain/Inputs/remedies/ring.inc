// A state of N values that all change in each step.
#include <hip/helpers.inc>

#define UNROLLED(count) _Pragma("unroll") for (int i = 0; i < (count); i++)

template <int N> static inline __attribute__((device)) void ring(float *all, unsigned steps) {
    float *own = all + __builtin_amdgcn_workitem_id_x(), state[N];
    UNROLLED(N) state[i] = own[i * 1024];
#pragma nounroll
    for (unsigned step = 0; step < steps; step++) {
        UNROLLED(N) state[i] = multiply_add(state[i], state[(i + N - 1) % N], 0.5F);
    }
    UNROLLED(N) own[i * 1024] = state[i];
}
