// LLVM's own code needs no trial where its loop must reload so much that it cannot win. Values that
// only pass through a loop are spilled around it, which proves nothing, so there it gets one.
// The allocator's passes print for trials too, and only LLVM's own code spills.
// DEFINE: %{source} =
// DEFINE: %{run} = %clang-cl -mcpu=gfx906 %{source} -emit-llvm -S %s -o - \
// DEFINE:   | llvm-extract -func=sums -o %t.bc && \
// DEFINE:   llc -O3 -mcpu=gfx906 %t.bc -o - | FileCheck %s --check-prefix=STOCK && \
// DEFINE:   %llc -O3 -mcpu=gfx906 %t.bc -o - -print-after=stack-slot-coloring 2>&1 | FileCheck %s
// RUN: %{run} --implicit-check-not=SI_SPILL
// REDEFINE: %{source} = -DINNER_LOOP
// RUN: %{run} --check-prefixes=TRIAL,CHECK

// STOCK: .vgpr_spill_count: {{[1-9]}}
// TRIAL: SI_SPILL_V{{.*}}_SAVE
// CHECK: .vgpr_spill_count: 0
#define N 256

kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void sums(global uint *data, uint rows,
                                                                   uint depth) {
  uint lane = __builtin_amdgcn_workitem_id_x(), sum = data[lane];
#pragma nounroll
  for (uint row = 0; row < rows; row++) {
#ifdef INNER_LOOP
#pragma nounroll
    for (uint k = 0; k < depth; k++) sum = sum * data[k + lane] + data[k + lane + 4096];
#endif
#pragma unroll
    for (uint i = 0; i < N; i++) sum = (sum >> 3) + (sum ^ (sum >> 7) ^ ((lane ^ i) + 1001 * i));
  }
  data[lane] = sum;
}
