// On gfx12 nothing is moved across a barrier: the work ahead of it hides the wait of its fence.
// RUN: %clang-cl -mcpu=gfx1201 -S -o %t.s %s -fpass-plugin=%plugin \
// RUN:   -mllvm -spillway-max-regs=8 -mllvm -spillway-print-before=schedule 2>&1 | FileCheck %s
// CHECK: S_BARRIER_SIGNAL_IMM{{.*}}wall
kernel void exchange(global float *data, local float *tile) {
    uint item = __builtin_amdgcn_workitem_id_x();
    tile[item] = data[item];
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    data[item] = tile[item ^ 64];
}
