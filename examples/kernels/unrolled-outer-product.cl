// One large unrolled block. How many registers it takes depends on its order alone, and LLVM's order
// changes with -g. -DFIX shows the remedy by hand: a scheduling barrier after each step.
// -DM sets the side of the tile.
#ifndef M
#define M 8
#endif
#define K 16
kernel __attribute__((reqd_work_group_size(256,1,1)))
void outer(global float *c, local float *a, local float *b, uint steps) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float acc[M][M] = {0};
  for (uint s = 0; s < steps; s++) {
#pragma unroll
    for (int k = 0; k < K; k++) {
#pragma unroll
      for (int i = 0; i < M; i++)
#pragma unroll
        for (int j = 0; j < M; j++)
          acc[i][j] += a[k * 256 + (l & 31) * M + i] * b[k * 256 + (l >> 5) * M + j];
#ifdef FIX
      __builtin_amdgcn_sched_barrier(0);
#endif
    }
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
  }
#pragma unroll
  for (int i = 0; i < M * M; i++) c[l * M * M + i] = acc[i / M][i % M];
}
