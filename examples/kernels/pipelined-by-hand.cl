// A matrix loop that its author has pipelined with sched_barrier. LLVM hoists the LDS addresses,
// which push it over 256 VGPRs, and reloads them in the loop. For gfx950.
// -DFIX shows the remedy by hand: hide that the addresses are invariant. -DN sets the accumulators.
#ifndef N
#define N 48
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef float f4 __attribute__((ext_vector_type(4)));
typedef half h8 __attribute__((ext_vector_type(8)));
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)
#define WALL __builtin_amdgcn_sched_barrier(0);
kernel __attribute__((reqd_work_group_size(512,1,1)))
void taps(global f4 *restrict out, global const h8 *restrict in, local h8 *t, uint pitch, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  f4 acc[N];
  EACH(i, N) acc[i] = 0;
#pragma nounroll
  for (uint k = 0; k < n; k++) {
    uint m = l;
#ifdef FIX
    __asm__ volatile("" : "+v"(m));
#endif
    h8 a = in[k * 512 + l], b[2][4];
    EACH(j, 4) b[0][j] = t[m ^ j];
    EACH(g, N / 4) {
      if (g + 1 < N / 4) EACH(j, 4) b[~g & 1][j] = t[m ^ (4 * g + 4 + j)];
      WALL
      EACH(j, 4) acc[4 * g + j] = __builtin_amdgcn_mfma_f32_16x16x32_f16(a, b[g & 1][j], acc[4 * g + j], 0, 0, 0);
      WALL
    }
    t[l + pitch] = a;
    __builtin_amdgcn_s_barrier();
  }
  EACH(i, N) out[i * 512 + l] = acc[i];
}
