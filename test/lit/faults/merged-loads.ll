; LLVM gives a load that it has merged from several the flags and the address space of the first.
;
; RUN: python3 %S/Inputs/merged_rows.py > %t.ll
; RUN: %llc -mcpu=gfx906 %t.ll -o - | %symptom wide_loads_behind_stores | grep -x 0
; RUN: %llc -mcpu=gfx906 %t.ll -o - -spillway-max-regs=8 | %symptom wide_loads_behind_stores | grep -x 0
;
; RUN: %lowered -mcpu=gfx906 -amdgpu-load-store-vectorizer=0 %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: function invariant_then_mutable
; CHECK: GLOBAL_LOAD_DWORDX2 {{.*}}| vmem load reads=
define <2 x i32> @invariant_then_mutable(ptr addrspace(1) noalias %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %a = load i32, ptr addrspace(1) %p, !invariant.load !{}
  %b = load i32, ptr addrspace(1) %q
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  ret <2 x i32> %both
}

; CHECK-LABEL: function constant_then_mutable
; CHECK: GLOBAL_LOAD_DWORDX2 {{.*}}| vmem load reads=
define <2 x i32> @constant_then_mutable(ptr addrspace(1) %p) {
  %constant = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %a = load i32, ptr addrspace(4) %constant
  %b = load i32, ptr addrspace(1) %q
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  ret <2 x i32> %both
}

; CHECK-LABEL: function invariant_alone
; CHECK: GLOBAL_LOAD_DWORD {{.*}}| vmem repeatable load
define i32 @invariant_alone(ptr addrspace(1) noalias %p) {
  %a = load i32, ptr addrspace(1) %p, !invariant.load !{}
  ret i32 %a
}

; CHECK-LABEL: function both_constant
; CHECK: GLOBAL_LOAD_DWORDX2 {{.*}}| vmem repeatable load
define <2 x i32> @both_constant(ptr addrspace(4) %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 4
  %a = load i32, ptr addrspace(4) %p
  %b = load i32, ptr addrspace(4) %q
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  ret <2 x i32> %both
}
