// Scratch that is no spill is named as what it is.
//
// RUN: %clang-cl -g -mcpu=gfx942 -S -o %t.s %s -fpass-plugin=%plugin -Rpass-analysis=spillway \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not=kern_imp

// CHECK: verdict: it spills no VGPR, but needs {{[0-9]+}} bytes of scratch; scratch costs up to
// CHECK-SAME: Cause: 'counts' of 4096 bytes at scratch-array.cl:[[#@LINE+5]] is in scratch, as it is indexed at run time at scratch-array.cl:
// CHECK-NEXT: way out, untried: index the array by constants only
// CHECK-NOT: verdict
// CHECK-NOT: spill traffic
kernel void histogram(global uint *out, global const uint *in, uint n) {
    uint counts[1024] = {0};
    for (uint i = 0; i < n; i++)
        counts[in[i] % 1024]++;
    out[__builtin_amdgcn_workitem_id_x()] = counts[n % 1024];
}
