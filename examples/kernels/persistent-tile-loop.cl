// A tile kernel inside a persistent loop. LLVM hoists the offsets of the final stores out of that
// loop, where they hold registers all through the hot inner one, and spill. -DN sets the tile's size.
#ifndef N
#define N 48
#endif
kernel __attribute__((reqd_work_group_size(1024,1,1))) void persistent(
    global const float *restrict a, global float *restrict c, uint ld, uint tiles, uint depth) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  for (uint t = __builtin_amdgcn_workgroup_id_x(); t < tiles; t += 304) {
    float acc[N];
#pragma unroll
    for (int i = 0; i < N; i++) acc[i] = 0;
#pragma nounroll
    for (uint k = 0; k < depth; k++) {
      float x = a[(t * depth + k) * 1024 + lane];
#pragma unroll
      for (int i = 0; i < N; i++) acc[i] = __builtin_fmaf(acc[i], x, (float)(i + 1));
    }
    uint l = lane;
#ifdef FIX
    __asm__ volatile("" : "+v"(l)); // the usual remedy by hand: hide the lane's number
#endif
    global float *out = c + (ulong)t * ld * N;
#pragma unroll
    for (int i = 0; i < N; i++) out[(l ^ i) * ld + i] = acc[i];
  }
}
