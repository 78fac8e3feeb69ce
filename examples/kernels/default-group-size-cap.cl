// A kernel without a launch bound. Groups of 1024 threads must fit, which caps its VGPRs, so it
// spills. Spillway spills far less than LLVM, and its remarks name the cap as the cause.
// -DFIX shows the remedy by hand: state the real group size. -DN sets the length of the ring.
#ifndef N
#define N 150
#endif
#ifdef FIX
#define MAX 256
#else
#define MAX 1024 /* what HIP assumes without __launch_bounds__ */
#endif
kernel __attribute__((amdgpu_flat_work_group_size(1, MAX)))
void ring(global float *v, uint rounds) {
  global float *p = v + __builtin_amdgcn_workitem_id_x() * N;
  float r[N];
#pragma unroll
  for (int i = 0; i < N; i++) r[i] = p[i];
#pragma nounroll
  for (uint k = 0; k < rounds; k++) {
#pragma unroll
    for (int i = 0; i < N; i++) r[i] = __builtin_fmaf(r[i], r[(i + N - 1) % N], 0.5f);
  }
#pragma unroll
  for (int i = 0; i < N; i++) p[i] = r[i];
}
