// The second product's tile is fetched ahead of the first product and its barriers, so it waits in
// registers through the peak. For gfx942.
// -DFIX shows the remedy by hand: fetch it where it is needed. -DN sets the size of the tile.
#ifndef N
#define N 16
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef float f4 __attribute__((ext_vector_type(4)));
typedef half h4 __attribute__((ext_vector_type(4)));
#define MMA(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#ifndef READONLY
#define READONLY global const
#endif
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)
#define SYNC __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); __builtin_amdgcn_s_barrier(); __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
kernel __attribute__((reqd_work_group_size(512,1,1)))
void twostep(global f4 *restrict out, READONLY f4 *restrict second, global const h4 *restrict first, local f4 *stage, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  local h4 *t = (local h4 *)stage;
  f4 acc[32];
  EACH(i, 32) acc[i] = 0;
#pragma nounroll
  for (uint k = 0; k < n; k++) {
    f4 pre[N], s[16];
    READONLY f4 *src = second + (k * 512 + l) * N;
#ifndef FIX
    EACH(i, N) pre[i] = src[i];
#endif
    EACH(i, 16) s[i] = 0;
    EACH(j, 2) {
      t[l] = first[(2 * k + j) * 512 + l];
      SYNC
      h4 q = t[l ^ 1];
      EACH(i, 16) s[i] = MMA(q, t[(l & 31) + 32 * i], s[i]);
      SYNC
    }
    h4 p = 0;
    EACH(i, 16) p += __builtin_convertvector(s[i] * s[i], h4);
#ifdef FIX
    __asm__ volatile("" : "+v"(p), "+v"(src));
    EACH(i, N) pre[i] = src[i];
#endif
    EACH(i, N) stage[l + 128 * i] = pre[i];
    SYNC
    EACH(i, 32) acc[i] = MMA(p, t[(l & 63) + 64 * i], acc[i]);
    SYNC
  }
  EACH(i, 32) out[i * 512 + l] = acc[i];
}
