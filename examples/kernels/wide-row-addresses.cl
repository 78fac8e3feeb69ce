// Rows that all move by one uniform step. Each holds a 64-bit address, where a scalar base and
// 32-bit offsets would do. -DN sets the number of rows.
// -DFIX shows the remedy by hand.
#ifndef N
#define N 32
#endif
kernel __attribute__((reqd_work_group_size(256,1,1)))
void rows(global float *restrict out, global const float *restrict a, global const uint *restrict start, uint step, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float acc[N];
  uint off[N];
  global const char *p[N], *base = (global const char *)a;
#pragma unroll
  for (int i = 0; i < N; i++) acc[i] = 0, off[i] = start[i * 256 + l], p[i] = base + off[i];
#pragma nounroll
  for (uint k = 0; k < n; k++) {
#pragma unroll
    for (int i = 0; i < N; i++) {
#ifdef FIX
      __asm__("" : "+v"(off[i]));
      float x = *(global const float *)(base + off[i]);
#else
      float x = *(global const float *)p[i];
      p[i] += step;
#endif
      acc[i] = __builtin_fmaf(x, x, acc[i]);
    }
    base += step;
  }
#pragma unroll
  for (int i = 0; i < N; i++) out[i * 256 + l] = acc[i];
}
