// LLVM's clauses keep so many addresses alive that the kernel loses two waves.
//
// RUN: %clang-cl -mcpu=gfx942 -gline-tables-only -c -emit-llvm %s -o - | llvm-extract -func=gather -o %t.bc
// RUN: llc -mcpu=gfx942 %t.bc -o %t.stock.s
// RUN: grep 'Occupancy: 6' %t.stock.s
// RUN: %llc -mcpu=gfx942 %t.bc -o %t.s -spillway-goal=occupancy -pass-remarks=spillway-clause 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.s
// REMARK: gather.cl:{{[0-9:]+}} formed a clause of {{[0-9]+}} vector loads
// CHECK: global_load_dword v{{.*[[:space:]]+}}global_load_dword v
// CHECK: Occupancy: 8
//
// LLVM's pass adds nothing to our clauses, and runs as usual wherever ours does not.
// DEFINE: %{kills} = %llc -mcpu=gfx942 %t.bc -o - -spillway-trials=0
// RUN: %{kills} -print-before=si-form-memory-clauses 2>&1 | grep -c ' KILL ' > %t.before
// RUN: %{kills} -print-after=si-form-memory-clauses 2>&1 | grep -c ' KILL ' | diff - %t.before
// RUN: %llc -mcpu=gfx942 %t.bc -o - -spillway-passes=long-branch | cmp - %t.stock.s
// RUN: %llc -mcpu=gfx942 %t.bc -o - -spillway-skip=gather | cmp - %t.stock.s
// RUN: %llc -mcpu=gfx942 %t.bc -o - -spillway-plant-fault=swap 2> %t.warning | cmp - %t.stock.s
// RUN: grep "spillway: put 'gather' back" %t.warning
//
// The length limit is 15, or else comes from LLVM's option, or from the attribute, which wins.
// DEFINE: %{lengths} = %llc -mcpu=gfx942 -o /dev/null -spillway-passes=clause -spillway-max-regs=128 -pass-remarks=clause
// RUN: %{lengths} %t.bc 2>&1 | FileCheck %s --check-prefix=LENGTH -DLONGEST=15 --implicit-check-not='{{clause of (1[6-9]|[2-9][0-9])}}'
// RUN: %{lengths} %t.bc -amdgpu-max-memory-clause=3 2>&1 | FileCheck %s --check-prefix=LENGTH -DLONGEST=3 --implicit-check-not='{{clause of ([4-9]|1)}}'
// RUN: llvm-dis %t.bc -o %t.plain.ll
// RUN: sed 's/^attributes #0 = {/& "amdgpu-max-memory-clause"="4"/' %t.plain.ll > %t.ll
// RUN: %{lengths} %t.ll -amdgpu-max-memory-clause=3 2>&1 | FileCheck %s --check-prefix=LENGTH -DLONGEST=4 --implicit-check-not='{{clause of ([5-9]|1)}}'
// LENGTH: formed a clause of [[LONGEST]] vector loads
// RUN: %{lengths} %t.bc -amdgpu-max-memory-clause=1 2>&1 | count 0
// RUN: %{lengths} %t.bc -amdgpu-max-memory-clause=0 2>&1 | count 0

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
gather(global float *restrict out, global const ulong *restrict pointers) {
    uint thread = __builtin_amdgcn_workitem_id_x();
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 32; i++)
        sum = __builtin_fmaf(sum, sum, *(global const float *)pointers[thread * 32 + i]);
    out[thread] = sum;
}
