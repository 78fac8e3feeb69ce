// LLVM gives a product of floats its short encoding only once it has registers. The pairs are
// planned for all the same: of the 15 that 30 products can make, LLVM alone finds two.
// RUN: %clang-cl -mcpu=gfx1100 -S -o - %s -fpass-plugin=%plugin \
// RUN:   | sed '/s_endpgm/q' | grep -c 'v_dual_fmac_f32 .* :: v_dual_fmac_f32' | grep -Ex '1[345]'
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
outer_product(global float *out, local const float *tile, uint steps) {
    uint item = __builtin_amdgcn_workitem_id_x();
    float sums[30] = {0};
#pragma nounroll
    for (uint step = 0; step < steps; step++, tile += 16) {
#pragma unroll
        for (int i = 0; i < 30; i++)
            sums[i] += tile[item + 300 * (i / 5)] * tile[item + 100 + 300 * (i % 5)];
    }
#pragma unroll
    for (int i = 0; i < 30; i++)
        out[64 * i + item] = sums[i];
}
