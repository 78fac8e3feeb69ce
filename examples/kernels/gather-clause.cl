// A gather through a table of pointers. With XNACK, a clause of loads keeps all its addresses alive
// to its end, which costs waves. The remedy by hand is -mllvm -amdgpu-max-memory-clause=1, which
// gives up every clause. -DN sets the number of loads.
#ifndef N
#define N 32
#endif
kernel __attribute__((reqd_work_group_size(256,1,1)))
void gather(global float *restrict out, global const ulong *restrict ptrs) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float s = 0;
#pragma unroll
  for (int i = 0; i < N; i++) s = __builtin_fmaf(s, s, *(global const float *)ptrs[l * N + i]);
  out[l] = s;
}
