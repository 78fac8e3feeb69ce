; HIP and Triton declare dynamic LDS as an array of no size. It concerns only those who use it.
;
; RUN: %explain -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s 2>&1 | FileCheck %s --implicit-check-not="dynamic LDS"

@shared = external addrspace(3) global [0 x i32]

; CHECK: dynamic LDS is not counted
; CHECK: user on gfx942
define amdgpu_kernel void @user() {
  store volatile i32 0, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i32 4)
  ret void
}

define internal void @helper() noinline {
  store volatile i32 0, ptr addrspace(3) @shared
  ret void
}

; CHECK: dynamic LDS is not counted
; CHECK: caller on gfx942
define amdgpu_kernel void @caller() {
  call void @helper()
  ret void
}

; CHECK: bystander on gfx942
define amdgpu_kernel void @bystander() {
  ret void
}
