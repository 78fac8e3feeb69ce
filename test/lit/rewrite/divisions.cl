// Quotients and remainders by a shared multiplier are exact: for each power of two, its neighbours
// and their negatives, and for dividends at the extremes and on either side of a multiple.
// RUN: python3 "%root/test/emulator/compare" --build %build -j1 --mode=-spillway-force-rewrites \
// RUN:   --cpu gfx906 %s | FileCheck %s
// RUN: python3 "%root/test/emulator/compare" --build %build -j1 --mode=-spillway-force-rewrites \
// RUN:   --cpu gfx1100 %s | FileCheck %s
// CHECK-DAG: spillway-rewrite/SharedDivisor
// CHECK-DAG: 1 passed

// All three loops are worth it under default options.
// RUN: %clang-cl -mcpu=gfx906 -S -o - %s -fpass-plugin=%plugin -Rpass=spillway-rewrite 2>&1 \
// RUN:   | grep -c 'share an exact multiplier' | grep -x 3

#define DIVIDE(type, divisor)                                                                      \
  _Pragma("nounroll") for (uint k = 0; k < 6; k++) {                                               \
    uint spread = (item * 0x9e3779b9 + k * 0x85ebca6b) >> (item + k) % 32;                         \
    type dividend = k == 0   ? item - 32                                                           \
                    : k == 1 ? item + 0x7fffffe0                                                   \
                             : spread * (divisor) - k % 2;                                         \
    dividend += dividend == (type)0x80000000 && (divisor) == -1;                                   \
    hash = hash * 31 + dividend / (type)(divisor);                                                 \
    hash = hash * 31 + dividend % (type)(divisor);                                                 \
  }

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void divide(global uint *out) {
  uint item = __builtin_amdgcn_workitem_id_x(), hash = 0;
#pragma nounroll
  for (uint i = 0; i < 256; i++) {
    uint near = (1u << i % 32) + i / 32 % 4 - 1;
    uint divisor = i / 32 % 4 == 3 ? near + (0x9e3779b9 >> (32 - i % 32) % 32) : near;
    divisor = i < 128 ? divisor : -divisor;
    divisor += !divisor;
    DIVIDE(uint, divisor)
    DIVIDE(int, divisor)
    DIVIDE(int, (divisor & 0x3fffff) + 1)
  }
  out[__builtin_amdgcn_workgroup_id_x() * 64 + item] = hash;
}
