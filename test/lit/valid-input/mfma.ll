; MFMA, with its accumulators in separate AGPRs, in a unified file, and in VGPRs.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx908)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %if !llvm-21 %{ -amdgpu-mfma-vgpr-form=0 %})
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx950)
; RUN: %all-taken

define amdgpu_kernel void @multiply(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <16 x float>, ptr addrspace(1) %out, i32 %thread
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %twice, %loop ]
  %index = add i32 %i, %thread
  %left = getelementptr <4 x half>, ptr addrspace(1) %in, i32 %index
  %right = getelementptr <4 x half>, ptr addrspace(1) %left, i32 64
  %a = load <4 x half>, ptr addrspace(1) %left
  %b = load <4 x half>, ptr addrspace(1) %right
  %once = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> %sum, i32 0, i32 0, i32 0)
  %twice = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %b, <4 x half> %a, <16 x float> %once, i32 0, i32 0, i32 0)
  %next = add i32 %i, 128
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store <16 x float> %twice, ptr addrspace(1) %place
  ret void
}
