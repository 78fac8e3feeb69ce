; Whole-wave and whole-quad code, and the graphics calling conventions.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdpal -mcpu=gfx900)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -global-isel)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdpal -mcpu=gfx1200)
; RUN: %all-taken

define amdgpu_cs void @whole_wave(ptr addrspace(1) inreg %out, i32 %x, i32 inreg %n) {
entry:
  %scaled = mul i32 %x, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %own = add i32 %scaled, %i
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %own, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %left
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store volatile i32 %result, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

define amdgpu_ps <4 x float> @whole_quad(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
entry:
  %v = fmul float %u, 3.0
  %keep = fcmp ogt float %u, 0.0
  call void @llvm.amdgcn.wqm.demote(i1 %keep)
  br label %loop
loop:
  %at = phi float [ %u, %entry ], [ %red, %loop ]
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %at, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i32 0
  %again = fcmp olt float %red, 0.5
  br i1 %again, label %loop, label %end
end:
  %visible = fcmp olt float %red, 0.75
  call void @llvm.amdgcn.kill(i1 %visible)
  ret <4 x float> %texel
}

define amdgpu_vs void @vertex(float %x, float %y) {
  %z = fmul float %x, %y
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %x, float %y, float %z, float 1.0, i1 true, i1 false)
  ret void
}

define amdgpu_gs { i32, float } @geometry(i32 inreg %counts, float %x) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  %half = fmul float %x, 0.5
  %one = insertvalue { i32, float } poison, i32 %counts, 0
  %both = insertvalue { i32, float } %one, float %half, 1
  ret { i32, float } %both
}

define amdgpu_gfx float @helper(float inreg %x, float %y) {
  %sum = fadd float %x, %y
  ret float %sum
}

define amdgpu_hs float @hull(float %x) {
  %result = call amdgpu_gfx float @helper(float inreg 1.0, float %x)
  ret float %result
}
