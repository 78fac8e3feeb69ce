; A whole-wave value needs a VGPR that nothing else touches, the callee included. Under a cap on
; the allocator there is none, and LLVM crashes, so such a function must get no cap.
; RUN: %llc -mtriple=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize64 %s -o - 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=spillway:

; CHECK: s_swappc_b64
; CHECK: s_or_saveexec_b64
; CHECK: global_store_dword
declare amdgpu_gfx void @helper(<12 x i32>)

define amdgpu_cs_chain void @after_a_call(ptr addrspace(1) %to, i32 %idle, i32 %busy) {
  call amdgpu_gfx void @helper(<12 x i32> splat (i32 7))
  %mixed = call i32 @llvm.amdgcn.set.inactive.chain.arg.i32(i32 %busy, i32 %idle)
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %mixed)
  store i32 %all, ptr addrspace(1) %to
  ret void
}
