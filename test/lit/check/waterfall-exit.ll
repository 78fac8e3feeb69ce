; GlobalISel ends a waterfall loop with a block that only moves the saved mask into exec. No thread
; is active ahead of that move, so the load's consumers must not be brought up into the block.
; RUN: %llc -global-isel -mcpu=gfx90a -spillway-max-regs=4 %s -o - 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=spillway:

; CHECK: s_cbranch_execnz
; CHECK-NOT: v_mul_f32
; CHECK: s_mov_b64 exec
; CHECK: v_mul_f32

target triple = "amdgcn-amd-amdhsa"
define void @waterfall(<4 x i32> %rsrc, i32 %off, ptr addrspace(1) %p) {
  %v = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %rsrc, i32 %off, i32 0, i32 0)
  %w = load volatile <16 x float>, ptr addrspace(1) %p
  store volatile <16 x float> %w, ptr addrspace(1) %p
  call void asm sideeffect "; wall", ""()
  %a = extractelement <4 x float> %v, i32 0
  %b = extractelement <4 x float> %v, i32 1
  %c = extractelement <4 x float> %v, i32 2
  %d = extractelement <4 x float> %v, i32 3
  %ab = fmul float %a, %b
  %cd = fmul float %c, %d
  %s = fadd float %ab, %cd
  store float %s, ptr addrspace(1) %p
  ret void
}
