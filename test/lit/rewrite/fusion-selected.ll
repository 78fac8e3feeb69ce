; The model of fusion gives up behind three negations. The selected code still shows the change.
; RUN: %llc -mcpu=gfx942 -pass-remarks-missed=spillway-rewrite %s -o %t.s 2>&1 \
; RUN:   | grep 'tried batching loads .* LLVM would fuse other products'
; RUN: not grep v_add_f32 %t.s
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @hidden(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <2 x float>, ptr addrspace(3) %tile, i32 %id
  %a = load float, ptr addrspace(3) %own
  %product = fmul contract float %a, %a
  %signs = insertelement <2 x float> poison, float %product, i64 0
  %n1 = fneg <2 x float> %signs
  %n2 = fneg <2 x float> %n1
  %n3 = fneg <2 x float> %n2
  %n4 = fneg <2 x float> %n3
  %same = extractelement <2 x float> %n4, i64 0
  store float %product, ptr addrspace(3) %tile
  %p0 = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x0 = load float, ptr addrspace(1) %p0
  %sum = fadd contract float %same, %x0
  store float %sum, ptr addrspace(3) %own
  %inside = icmp ult i32 %id, %n
  br i1 %inside, label %second, label %end
second:
  %p1 = getelementptr float, ptr addrspace(1) %p0, i32 %n
  %x1 = load float, ptr addrspace(1) %p1
  store float %x1, ptr addrspace(3) %tile
  br label %end
end:
  ret void
}
