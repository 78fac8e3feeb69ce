// Few values are live and the callee is small, but a call needs room for both at once.
//
// RUN: %clang-cl -gline-tables-only -mcpu=gfx906 -S -o %t.s %s -fpass-plugin=%plugin \
// RUN:   -Rpass-analysis=spillway -fno-caret-diagnostics 2>&1 | FileCheck %s

static __attribute__((noinline)) void report(void) {
    float16 line;
    __asm__ volatile("" : "=v"(line));
    __asm__ volatile("" ::"v"(line));
}

// CHECK: verdict: registers hold it to {{.*}} Cause: the call of report at cold-call.cl:[[#@LINE+6]]
// CHECK-SAME: VGPRs must outlive a call, which keeps only
kernel void checked(uint n) {
    float16 sums;
    __asm__ volatile("" : "=v"(sums));
    if (!n)
        report();
    __asm__ volatile("" ::"v"(sums));
}
