; A kernel that may write the mode register keeps its IR. Once the call is inlined, LLVM would take
; the conversion behind the write for the one ahead of it.
; RUN: %llc -mcpu=gfx1100 -spillway-force-rewrites -pass-remarks=spillway-rewrite \
; RUN:   -pass-remarks-missed=spillway-rewrite %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=inlined
; RUN: FileCheck %s < %t.s

; REMARK-COUNT-3: rewrote nothing: it may write the mode register
; CHECK-LABEL: {{^}}intrinsic:
; CHECK: s_setreg
; CHECK: s_swappc
; CHECK-LABEL: {{^}}assembly:
; CHECK: s_swappc
; CHECK-LABEL: {{^}}in_callee:
; CHECK: s_swappc
target triple = "amdgcn-amd-amdhsa"

define internal half @convert(float %x) {
  %h = fptrunc float %x to half
  ret half %h
}

define internal half @saturate(float %x) {
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
  %h = fptrunc float %x to half
  ret half %h
}

define amdgpu_kernel void @intrinsic(ptr addrspace(1) %p, float %x) {
  %before = fptrunc float %x to half
  store volatile half %before, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
  %after = call half @convert(float %x)
  store volatile half %after, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @assembly(ptr addrspace(1) %p, float %x) {
  call void asm sideeffect "s_round_mode 15", ""()
  %after = call half @convert(float %x)
  store half %after, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @in_callee(ptr addrspace(1) %p, float %x) {
  %before = fptrunc float %x to half
  store volatile half %before, ptr addrspace(1) %p
  %after = call half @saturate(float %x)
  store volatile half %after, ptr addrspace(1) %p
  ret void
}
