// Quantised weights: dot products of bytes, each times its block's scale. LLVM does not
// know that both fit 24 bits, and on RDNA multiplies at a quarter of the rate.
// -DN sets the number of rows.
#ifndef N
#define N 16
#endif
#if defined __GFX11__ || defined __GFX12__
#define DOT(a, b) __builtin_amdgcn_sudot4(true, a, true, b, 0, false)
#else
#define DOT(a, b) __builtin_amdgcn_sdot4(a, b, 0, false)
#endif
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
rows(global int *out, global const int *weights, constant int *inputs, uint blocks) {
    uint item = __builtin_amdgcn_workitem_id_x();
    int sums[N] = {0};
#pragma nounroll
    for (uint block = 0; block < blocks; block++) {
        int bytes = weights[64 * block + item], scale = bytes >> 26;
#pragma unroll
        for (int row = 0; row < N; row++)
            sums[row] ^=
                scale * DOT(bytes, inputs[N * block + row]);
    }
#pragma unroll
    for (int row = 0; row < N; row++)
        out[64 * row + item] = sums[row];
}
