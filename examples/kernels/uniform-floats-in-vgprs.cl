// Coefficients that are the same in every lane come out of a division, and so out of the vector
// unit. They fill VGPRs while SGPRs stay empty. -DN sets their number.
// -DFIX shows the remedy by hand.
#ifndef N
#define N 56
#endif
kernel __attribute__((reqd_work_group_size(256,1,1)))
void grade(global float *restrict v, constant float *restrict raw, float scale, uint n) {
  float w[N], acc[32];
#pragma unroll
  for (int i = 0; i < N; i++) {
    w[i] = scale / raw[i];
#ifdef FIX
    __asm__("s_nop 0\n\tv_readfirstlane_b32 %0, %1\n\ts_nop 4" : "=s"(w[i]) : "v"(w[i]));
#endif
  }
#pragma unroll
  for (int j = 0; j < 32; j++) acc[j] = j;
  uint l = __builtin_amdgcn_workitem_id_x();
#pragma nounroll
  for (uint k = 0; k < n; k++) {
    float x = v[k * 256 + l];
#pragma unroll
    for (int i = 0; i < N; i++) { x = __builtin_fmaf(x, w[i], acc[i & 31]); acc[i & 31] = x; }
  }
#pragma unroll
  for (int j = 0; j < 32; j++) v[j * 256 + l] = acc[j];
}
