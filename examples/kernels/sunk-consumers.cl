// A reduction whose result is stored under a condition. LLVM moves the arithmetic down into the
// guarded block and leaves the wide loads above the barrier, so all of them are live at once.
// -DFIX shows the remedy by hand: an empty asm statement that needs the result early.
// -DN sets the number of loads.
#ifndef N
#define N 40
#endif
kernel __attribute__((reqd_work_group_size(1024,1,1)))
void guarded(global float4 *out, local float4 *tile, uint n) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float4 s = 1;
#pragma unroll
  for (int i = 0; i < N; i++) s = s * tile[l + i * 64] + 0.5f;
#ifdef FIX
  __asm__ volatile("" : "+v"(s));
#endif
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  if (l < n) out[l] = s;
}
