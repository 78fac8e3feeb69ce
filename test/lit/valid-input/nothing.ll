; Functions with nothing in them, and modules with no function to compile.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a)
; RUN: FileCheck %s < %t.yaml
; CHECK: Reason: {{.*}}optnone
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o - | cmp - %t.s
;
; RUN: grep '^declare' %s | %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -pass-remarks-analysis=spillway -o %t.s 2>&1 | count 0
; RUN: echo | %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -pass-remarks-analysis=spillway -o %t.s 2>&1 | count 0

declare void @declared()

define amdgpu_kernel void @empty_kernel() {
  ret void
}

define void @empty_function() {
  ret void
}

define void @no_instruction() {
  unreachable
}

define void @0() {
  ret void
}

define available_externally void @defined_elsewhere() {
  ret void
}

define void @naked() naked {
  call void asm sideeffect "s_setpc_b64 s[30:31]", ""()
  unreachable
}

define void @untouchable() noinline optnone {
  ret void
}
