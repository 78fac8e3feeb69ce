; Rewrites leave LLVM the same products to fuse, so that results keep their last bits.
; RUN: %llc -mcpu=gfx942 -spillway-force-rewrites -pass-remarks=spillway-rewrite \
; RUN:   -pass-remarks-missed=spillway-rewrite %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark
; RUN: FileCheck %s --implicit-check-not=v_add_f32 < %t.s
; Unpacking would bring products to sums that LLVM may not fuse them with as they are.
; RUN: python3 %S/Inputs/pairs.py | %llc -mcpu=gfx942 -spillway-force-rewrites -o %t.pairs.s \
; RUN:   -pass-remarks-missed=spillway-rewrite 2>&1 | grep 'tried unpacking .* would fuse other products'
target triple = "amdgcn-amd-amdhsa"

; The guard of the second load goes between the product and its sum, so the product moves too.
; REMARK: remark: {{.*}} issued 2 loads together
; CHECK-LABEL: {{^}}moved:
; CHECK: v_fma
define amdgpu_kernel void @moved(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <2 x float>, ptr addrspace(3) %tile, i32 %id
  %a = load float, ptr addrspace(3) %own
  %product = fmul contract float %a, %a
  %p0 = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x0 = load float, ptr addrspace(1) %p0
  %sum = fadd contract float %product, %x0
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

; This product is needed on both sides.
; REMARK: remark: {{.*}} tried batching loads {{.*}} LLVM would fuse other products
; CHECK-LABEL: {{^}}shared:
; CHECK: v_fma
define amdgpu_kernel void @shared(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <2 x float>, ptr addrspace(3) %tile, i32 %id
  %a = load float, ptr addrspace(3) %own
  %product = fmul contract float %a, %a
  store float %product, ptr addrspace(3) %tile
  %p0 = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x0 = load float, ptr addrspace(1) %p0
  %sum = fadd contract float %product, %x0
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

; The vectoriser's shuffles do not hide a product from selection, so it moves with them.
; REMARK: remark: {{.*}} issued 2 loads together
; CHECK-LABEL: {{^}}shuffled:
; CHECK-NOT: v_pk_add_f32
; CHECK: v_pk_fma_f32
; CHECK-NOT: v_pk_add_f32
; CHECK: s_endpgm
define amdgpu_kernel void @shuffled(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x float>, ptr addrspace(3) %tile, i32 %id
  %a = load <2 x float>, ptr addrspace(3) %own
  %b = load <2 x float>, ptr addrspace(3) %tile
  %low = fmul contract <2 x float> %a, %a
  %high = fmul contract <2 x float> %a, %b
  %product = shufflevector <2 x float> %low, <2 x float> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %p0 = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
  %x0 = load <4 x float>, ptr addrspace(1) %p0
  %sum = fadd contract <4 x float> %product, %x0
  store <4 x float> %sum, ptr addrspace(3) %own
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
