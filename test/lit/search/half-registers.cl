// On gfx11 two 16-bit values share a VGPR. Counting each as a whole one would take this kernel for
// one with 7 waves, and any version with 8 for a gain.
// RUN: %clang-cl -mcpu=gfx1100 -S -fpass-plugin=%plugin -mllvm -spillway-only=halves %s -o - \
// RUN:   -Rpass-analysis=spillway 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// CHECK: ; Occupancy: {{12|16}}
// REMARK: peak{{.*}}: {{9[0-9]|10[0-9]}} live VGPRs
// REMARK: live at the peak: {{9[0-9]|10[0-9]}} VGPRs
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define N 200

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void halves(global half *v, uint rounds) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  half weights[N], sum = 0;
#pragma unroll
  for (int i = 0; i < N; i++) weights[i] = v[lane + i * 256] * (half)1.5f;
#pragma nounroll
  for (uint k = 0; k < rounds; k++) {
#pragma unroll
    for (int i = 0; i < N; i++) sum = __builtin_fmaf16(sum, weights[i], (half)1);
  }
  v[lane] = sum;
}
