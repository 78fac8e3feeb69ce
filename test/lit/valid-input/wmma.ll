; WMMA, whose result is tied or early-clobber.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1151 -global-isel)
; RUN: %all-taken

define amdgpu_kernel void @multiply(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %thread
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <8 x float> [ zeroinitializer, %entry ], [ %twice, %loop ]
  %index = add i32 %i, %thread
  %left = getelementptr <16 x half>, ptr addrspace(1) %in, i32 %index
  %right = getelementptr <16 x half>, ptr addrspace(1) %left, i32 64
  %a = load <16 x half>, ptr addrspace(1) %left
  %b = load <16 x half>, ptr addrspace(1) %right
  %once = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %b, <8 x float> %sum)
  %twice = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %b, <16 x half> %a, <8 x float> %once)
  %next = add i32 %i, 128
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store <8 x float> %twice, ptr addrspace(1) %place
  ret void
}
