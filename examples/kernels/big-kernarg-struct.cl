// A large argument passed by value. LLVM loads all of it ahead of the loop, runs out of SGPRs, and
// reads the spilled words back from VGPR lanes in every iteration.
// -DFIX shows the remedy by hand: read the argument through a pointer that the compiler cannot see
// through. -DN sets the number of weights.
#ifndef N
#define N 128
#endif
typedef struct { float w[N]; } Args;
kernel __attribute__((reqd_work_group_size(256,1,1)))
void filter(Args p, global float *v, uint n) {
  for (uint i = __builtin_amdgcn_workitem_id_x(); i < n; i += 256) {
#ifdef FIX
    constant float *w = (constant float *)__builtin_amdgcn_kernarg_segment_ptr();
    __asm__ volatile("" : "+s"(w));
#else
#define w p.w
#endif
    float x = v[i], s = 0;
#pragma unroll
    for (int k = 0; k < N; k++) s = __builtin_fmaf(s, x, w[k]);
    v[i] = s;
  }
}
