// LLVM gives a product of floats its short encoding only once it has registers. The pairs are
// planned for all the same, even where each one shares a factor with its neighbour.
// RUN: %clang-cl -mcpu=gfx1100 -S -o - %s -fpass-plugin=%plugin -mllvm -spillway-max-regs=96 \
// RUN:   | sed '/s_endpgm/q' | grep -c 'v_dual_fmac_f32 .* :: v_dual_fmac_f32' | grep -Ex '2[89]|3[012]'
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
outer_product(global float *out, local const float *tile, uint steps) {
    uint item = __builtin_amdgcn_workitem_id_x();
    float sums[8][8] = {0};
#pragma nounroll
    for (uint step = 0; step < steps; step++, tile += 16) {
#pragma unroll
        for (int i = 0; i < 64; i++)
            sums[i / 8][i % 8] += tile[item + i / 8] * tile[item + 8 + i % 8];
    }
#pragma unroll
    for (int i = 0; i < 64; i++)
        out[64 * i + item] = sums[i / 8][i % 8];
}
