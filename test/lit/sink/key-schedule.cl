// Each round takes one of two arrangements of the same keys. LLVM makes branches of the choices, and
// then holds every round's keys at once.
// DEFINE: %{cpu} =
// DEFINE: %{type} = uint
// DEFINE: %{run} = %clang-cl %{cpu} -DT=%{type} -emit-llvm -c %s -o %t.bc && \
// DEFINE:   llc -O3 %{cpu} %t.bc -o - | FileCheck %s --check-prefix=STOCK && \
// DEFINE:   %llc -O3 %{cpu} %t.bc -pass-remarks=spillway-sink -o %t.s 2>&1 \
// DEFINE:     | FileCheck %s --check-prefix=REMARK --implicit-check-not=warning && \
// DEFINE:   FileCheck %s < %t.s
// REDEFINE: %{cpu} = -mcpu=gfx906
// RUN: %{run}
// REDEFINE: %{cpu} = -mcpu=gfx1100
// RUN: %{run}
// REDEFINE: %{cpu} = -mcpu=gfx942
// RUN: %{run}
// REDEFINE: %{type} = ulong
// RUN: %{run}

// STOCK: .vgpr_spill_count: {{[1-9]}}
// REMARK: that a uniform branch chooses into selects
// CHECK: .vgpr_spill_count: 0
#define KEYS (128 / sizeof(T))
#define ROUNDS 18

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void cipher(global T *data, uint passes) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  T key[KEYS], state = data[lane];
#pragma unroll
  for (uint i = 0; i < KEYS; i++) key[i] = data[lane + 256 * (i + 1)];
#pragma nounroll
  for (uint pass = 0; pass < passes; pass++) {
    T chosen[ROUNDS][KEYS];
#pragma unroll
    for (uint round = 0; round < ROUNDS; round++) {
      if (pass >> round & 1) {
        __asm volatile(""); // what keeps the branch is usually the number of its copies
#pragma unroll
        for (uint i = 0; i < KEYS; i++) chosen[round][i] = key[(i + round) % KEYS];
      } else {
#pragma unroll
        for (uint i = 0; i < KEYS; i++) chosen[round][i] = key[(3 * i + round + 1) % KEYS];
      }
    }
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
#pragma unroll
      for (uint round = ROUNDS; round--;) state = (state >> 3) + (state ^ chosen[round][i]);
    }
  }
  data[lane] = state;
}
