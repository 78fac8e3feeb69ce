// A matrix product with 6 x 12 accumulators, where a group of 1,024 leaves 64 VGPRs on gfx906.
// LLVM spills some in every step. -DROWS and -DCOLUMNS set the size.
#ifndef ROWS
#define ROWS 6
#endif
#ifndef COLUMNS
#define COLUMNS 12
#endif
#define STEPS 8
#define BARRIER                                                                                    \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),           \
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void
product(global float *c, global const float4 *a, global const float4 *b, uint tiles,
        local float4 *left) {
    local float4 *right = left + 1024;
    uint item = __builtin_amdgcn_workitem_id_x();
    local float *rows = (local float *)left + item / 32 * ROWS;
    local float *columns = (local float *)right + item % 32 * COLUMNS;
    float sums[ROWS][COLUMNS] = {0};
#pragma nounroll
    for (uint tile = 0; tile < tiles; tile++) {
        left[item] = a[1024 * tile + item];
        right[item] = b[1024 * tile + item];
        BARRIER;
#pragma unroll
        for (int step = 0; step < STEPS; step++)
#pragma unroll
            for (int i = 0; i < ROWS; i++)
#pragma unroll
                for (int j = 0; j < COLUMNS; j++)
                    sums[i][j] += rows[512 * step + i] * columns[512 * step + j];
        BARRIER;
    }
    c += __builtin_amdgcn_workgroup_id_x() * 1024 * ROWS * COLUMNS + item;
#pragma unroll
    for (int i = 0; i < ROWS * COLUMNS; i++)
        c[1024 * i] = sums[i / COLUMNS][i % COLUMNS];
}
