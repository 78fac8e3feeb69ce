// A matrix product whose tiles may hang over the edge, so each element is loaded under a guard.
// LLVM waits for each load before it tests the next guard, and computes only when all have come.
// -DN sets the elements that a thread loads for each tile.
#ifndef N
#define N 8
#endif
#define BARRIER()                                                                                  \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),             \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
kernel __attribute__((reqd_work_group_size(256,1,1)))
void product(global float *out, global const float *in, local float *tile, uint rows, uint columns) {
  uint l = __builtin_amdgcn_workitem_id_x();
  float acc[16] = {0};
#pragma nounroll
  for (uint k = 0; k < columns; k += 256) {
#pragma unroll
    for (uint i = 0; i < N; i++) {
      if (i * 16 + l / 16 < rows && k + l < columns)
        tile[i * 256 + l] = 0.5f * in[i * columns + k + l];
      else
        tile[i * 256 + l] = 0;
    }
    BARRIER();
#pragma unroll
    for (uint i = 0; i < N; i++) {
#pragma unroll
      for (uint j = 0; j < 16; j++)
        acc[j] = __builtin_fmaf(tile[i * 256 + j * 16 + l % 16], tile[i * 256 + l / 16], acc[j]);
    }
    BARRIER();
  }
#pragma unroll
  for (uint j = 0; j < 16; j++) out[j * 256 + l] = acc[j];
}
