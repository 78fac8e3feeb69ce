; Which parts of memory an instruction reads and writes, and what a call does.
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -spillway-passes=none -enable-misched=0 \
; RUN:   -spillway-print-before=sink %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: function parts
; CHECK: GLOBAL_STORE_BYTE {{.*}} store writes=0{{ }}
; CHECK: GLOBAL_STORE_SHORT {{.*}} store writes=1{{ }}
; CHECK: GLOBAL_STORE_DWORD {{.*}} store writes=0:11{{ }}
; CHECK: DS_WRITE_B32{{.*}} store writes=12{{ }}
; CHECK: BUFFER_STORE_DWORD{{.*}} store writes=13{{ }}
; CHECK: FLAT_STORE_DWORD {{.*}} store writes=0:30{{ }}
define void @parts(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, ptr addrspace(1) %any,
                   ptr addrspace(3) %lds, ptr addrspace(5) %stack, ptr %flat) {
  store i8 0, ptr addrspace(1) %a
  store i16 0, ptr addrspace(1) %b
  store i32 0, ptr addrspace(1) %any
  store i32 0, ptr addrspace(3) %lds
  store i32 0, ptr addrspace(5) %stack
  store i32 0, ptr %flat
  ret void
}

; CHECK-LABEL: function constant
; CHECK: GLOBAL_LOAD_DWORD {{.*}}| vmem repeatable load{{ }}
define i32 @constant(ptr addrspace(4) %table) {
  %value = load i32, ptr addrspace(4) %table
  ret i32 %value
}

; CHECK-LABEL: function volatile
; CHECK: GLOBAL_LOAD_DWORD {{.*}}| vmem load ordered writes=all
define i32 @volatile(ptr addrspace(1) %flag) {
  %value = load volatile i32, ptr addrspace(1) %flag
  ret i32 %value
}

; CHECK-LABEL: function callee
; CHECK: early-clobber $vgpr99 = INLINEASM $mode | {{.*}}ordered wall asm
define hidden void @callee() noinline {
  call void asm sideeffect "", "~{v99}"()
  ret void
}

; CHECK-LABEL: function caller
; CHECK-NEXT: kernel {{.*}} callee-vgprs=100
; CHECK: $sgpr30, $sgpr31 = SI_CALL {{.*}}ordered wall call reads=all writes=all
define amdgpu_kernel void @caller() {
  call void @callee()
  ret void
}

declare void @unknown()

; An unknown callee overwrites whatever the convention lets it.
; CHECK-LABEL: function blind_caller
; CHECK-NEXT: call-clobbers={{[1-9]}}
; CHECK: SI_CALL {{.*}} def $vgpr31
define amdgpu_kernel void @blind_caller() {
  call void @unknown()
  ret void
}
