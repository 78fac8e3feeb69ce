// A callable leaf has used s0 to s29, so the first pair that it has never touched is s[30:31]: its
// return address. That is the one that LLVM reserves.
//
// DEFINE: %{cpu} =
// DEFINE: %{check} = %clang-cl -O2 -mcpu=%{cpu} -c -emit-llvm %s -o %t.bc && \
// DEFINE:   %llc -mcpu=%{cpu} -amdgpu-s-branch-bits=6 %t.bc -o %t.s && \
// DEFINE:   %check-jumps < %t.s | FileCheck %s
// REDEFINE: %{cpu} = gfx900
// RUN: %{check}
// REDEFINE: %{cpu} = gfx90a
// RUN: %{check}
// REDEFINE: %{cpu} = gfx1100
// RUN: %{check}
// CHECK: leaf: {{[1-9]}} long jumps, 0 emergency spills: s[
//
// LLVM's pass runs wherever ours does not, fault and all.
// RUN: llc -mcpu=gfx1100 -amdgpu-s-branch-bits=6 %t.bc -o %t.stock.s
// RUN: not %check-jumps < %t.stock.s | FileCheck %s --check-prefix=STOCK
// DEFINE: %{llc} = %llc -mcpu=gfx1100 -amdgpu-s-branch-bits=6 %t.bc -o -
// RUN: %{llc} -spillway-passes=none | cmp - %t.stock.s
// RUN: %{llc} -spillway-skip=leaf | cmp - %t.stock.s
// RUN: %{llc} -spillway-passes=sink,schedule,clause | not %check-jumps | \
// RUN:   FileCheck %s --check-prefix=STOCK
// RUN: %{llc} -spillway-plant-fault=swap 2> %t.warning | cmp - %t.stock.s
// RUN: grep "spillway: put 'leaf' back" %t.warning
// STOCK: leaf: the jump to {{.*}} overwrites s[30:31]
//
// Debug info changes no decision.
// RUN: %{llc} -spillway-print-after=long-branch 2>&1 | grep '^bb.*jump-pair' > %t.pairs
// RUN: %clang-cl -O2 -g -mcpu=gfx1100 -c -emit-llvm %s -o %t.bc
// RUN: %{llc} -spillway-print-after=long-branch 2>&1 | grep '^bb.*jump-pair' | diff - %t.pairs
// RUN: %{llc} | %check-jumps | FileCheck %s

#define TIMES_4(x) x x x x

float leaf(float x, float y, unsigned n) {
    __asm__ volatile("" ::
                         : "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",
                           "s12", "s13", "s14", "s15", "s16", "s17", "s18", "s19", "s20", "s21",
                           "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29");
    n = __builtin_amdgcn_readfirstlane(n);
#pragma nounroll
    for (unsigned i = 0; i < n; i++) {
        TIMES_4(TIMES_4(TIMES_4(__asm__ volatile("v_fma_f32 %0, %0, %1, %1" : "+v"(x) : "v"(y));)))
        if (i & 1)
            __asm__ volatile("s_nop 1");
    }
    return x;
}
