// Each key is made from the one before, and LLVM hoists them all. They come back into the loop, where
// one clone feeds the next.
// RUN: %clang-cl -mcpu=gfx906 -S -emit-llvm %s -o - | llvm-extract -func=series -o %t.bc
// RUN: llc -O3 %t.bc -o - | FileCheck %s --check-prefix=STOCK
// RUN: %llc -O3 %t.bc -o - -spillway-goal=occupancy | FileCheck %s
// STOCK: .vgpr_spill_count: {{[1-9]}}
// CHECK: ; Occupancy: {{8|10}}
// CHECK: .vgpr_spill_count: 0
kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void series(global uint *data, uint rows, uint step) {
  uint lane = __builtin_amdgcn_workitem_id_x(), sum = data[lane];
#pragma nounroll
  for (uint row = 0; row < rows; row++) {
    uint key = lane;
#pragma unroll
    for (uint i = 0; i < 100; i++) {
      key = (key << 3) + (key ^ step);
      sum = (sum >> 3) + (sum ^ key);
    }
  }
  data[lane] = sum;
}
