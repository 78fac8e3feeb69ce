// A private array under a run-time index stays in scratch memory although most VGPRs are free.
// Nothing counts as a spill. -DN sets the number of bins.
// -DFIX shows the remedy by hand.
#ifndef N
#define N 20
#endif
#ifdef FIX
#define ARRAYS float lo[N], hi[N]
#define LO(i) lo[i]
#define HI(i) hi[i]
#else
#define ARRAYS float range[2 * N]
#define LO(i) range[i]
#define HI(i) range[N + (i)]
#endif
kernel __attribute__((reqd_work_group_size(256,1,1)))
void bins(global float *restrict out, global const float *restrict in, constant uint *restrict slot, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  ARRAYS;
#pragma unroll
  for (int i = 0; i < N; i++) LO(i) = 1e30f, HI(i) = -1e30f;
#pragma nounroll
  for (uint k = 0; k < n; k++) {
    float x = in[k * 256 + l];
    uint s = slot[k] % N;
    LO(s) = __builtin_fminf(LO(s), x);
    HI(s) = __builtin_fmaxf(HI(s), x);
  }
#pragma unroll
  for (int i = 0; i < N; i++) out[i * 256 + l] = HI(i) - LO(i);
}
