// Both arms of a uniform branch update one large matrix accumulator. LLVM gives the arms different
// registers, so it is held twice. -DN sets the number of tiles.
// -DFIX shows the remedy by hand.
#ifndef N
#define N 32
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef float f4 __attribute__((ext_vector_type(4)));
typedef half h4 __attribute__((ext_vector_type(4)));
#define MMA __builtin_amdgcn_mfma_f32_16x16x16f16
#define EACH _Pragma("unroll") for (int i = 0; i < N; i++)
kernel __attribute__((reqd_work_group_size(512,1,1)))
void arms(global f4 *restrict out, global const h4 *restrict p, global const float *restrict scale, local h4 *v, constant uint *mode, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  f4 acc[N];
  EACH acc[i] = 0;
#pragma nounroll
  for (uint k = 0; k < n; k++) {
    h4 a = p[k * 512 + l];
    uint m = mode[k];
#ifdef FIX
    uint again = __builtin_amdgcn_readfirstlane(m);
    __asm__ volatile("" : "+s"(again));
#endif
    if (m) {
      float s = scale[k * 512 + l];
      EACH acc[i] = MMA(a, v[l + 64 * i], acc[i] * s, 0, 0, 0);
    }
#ifdef FIX
    if (!again) {
#else
    else {
#endif
      EACH acc[i] = MMA(v[2 * l + 128 * i + 1], a, acc[i], 0, 0, 0);
      v[l] = a;
    }
    __builtin_amdgcn_s_barrier();
  }
  EACH out[i * 512 + l] = acc[i];
}
