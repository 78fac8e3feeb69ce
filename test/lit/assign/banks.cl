// Two independent chains of multiply-adds can issue in pairs, if their operands lie in different banks.
// RUN: %clang-cl -mcpu=gfx1100 -S -emit-llvm %s -o - | llvm-extract -func=products -o %t.bc
// RUN: llc -O3 %t.bc -o - | grep -c v_dual_ > %t.counts
// RUN: %llc -O3 %t.bc -o - | grep -c v_dual_ >> %t.counts
// RUN: awk 'NR == 1 { stock = $1 } NR == 2 { exit !($1 > stock && $1 >= 120) }' %t.counts
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void products(global float *data, uint n) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  float a[16], b[16];
#pragma unroll
  for (int i = 0; i < 16; i++) a[i] = data[lane + 256 * i], b[i] = data[lane + 256 * (i + 16)];
#pragma nounroll
  for (uint k = 0; k < n; k++) {
#pragma unroll
    for (int round = 1; round <= 8; round++) {
#pragma unroll
      for (int i = 0; i < 16; i++) a[i] = __builtin_fmaf(b[(5 * i + round) % 16], b[(3 * i + 7) % 16], a[i]);
#pragma unroll
      for (int i = 0; i < 16; i++) b[i] = a[(7 * i + round) % 16] * b[i];
    }
  }
#pragma unroll
  for (int i = 0; i < 16; i++) data[lane + 256 * i] = a[i] + b[i];
}
