; Products narrow and comparisons share a difference only where no value can tell.
; RUN: %llc -mcpu=gfx1100 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s
; Where a product of 32 bits is as quick, it stays.
; RUN: sed 's/sudot4(i1 true, \(.*\), i1 true,/sdot4(\1,/' %s > %t.ll
; RUN: %llc -mcpu=gfx906 -spillway-force-rewrites -print-after=spillway-prepare %t.ll -o %t.s 2>&1 \
; RUN:   | sort -u | grep -c 'call i32 @llvm.amdgcn.mul.i24' | grep -x 2
; RUN: %llc -mcpu=gfx942 -spillway-force-rewrites -print-after=spillway-prepare %t.ll -o %t.s 2>&1 \
; RUN:   | not grep mul.i24
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @products(
; CHECK: mul.i24{{.*}}(i32 %dot, i32 %scale)
; CHECK: mul.i24{{.*}}(i32 %scaled{{.*}}, i32 %scale)
; CHECK: %wide_factor = mul i32
; CHECK: %wide_sum = mul i32
; CHECK: %wide_product = mul i32
define amdgpu_kernel void @products(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %scale = ashr i32 %x, 28
  %dot = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %x, i1 true, i32 %id, i32 0, i1 false)
  %once = mul i32 %dot, %scale
  %scaled = sub i32 %once, %dot
  %twice = mul i32 %scaled, %scale
  %bits25 = ashr i32 %x, 7
  %wide_factor = mul i32 %dot, %bits25
  %bits24 = ashr i32 %x, 8
  %sum = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %x, i1 true, i32 %id, i32 %bits24, i1 false)
  %wide_sum = mul i32 %sum, %scale
  %wide_product = mul i32 %twice, %scale
  %a = xor i32 %wide_factor, %wide_sum
  %b = xor i32 %a, %wide_product
  store i32 %b, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @checks(
; CHECK:      [[D:%.*]] = call i32 @llvm.ssub.sat.i32(i32 %n, i32 %x)
; CHECK-NEXT: icmp slt i32 1, [[D]]
; CHECK-NEXT: icmp sge i32 [[D]], 2
; CHECK-NEXT: icmp slt i32 -3, [[D]]
; CHECK-NEXT: icmp slt i32 4, [[D]]
; CHECK-NEXT: icmp slt i32 %wraps, %n
; CHECK-NEXT: icmp ult i32 %x1, %n
; CHECK-NEXT: icmp slt i32 %overlaps, %n
define amdgpu_kernel void @checks(ptr addrspace(1) %p, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %x1 = add nsw i32 %x, 1
  %x2 = or disjoint i32 %x, 2
  %x3 = add nsw i32 %x, -3
  %x4 = add nsw i32 %x, 4
  %wraps = add nuw i32 %x, 5
  %overlaps = or i32 %x, 6
  %c1 = icmp slt i32 %x1, %n
  %c2 = icmp sge i32 %n, %x2
  %c3 = icmp slt i32 %x3, %n
  %c4 = icmp slt i32 %x4, %n
  %c5 = icmp slt i32 %wraps, %n
  %c6 = icmp ult i32 %x1, %n
  %c7 = icmp slt i32 %overlaps, %n
  store volatile i1 %c1, ptr addrspace(1) %at
  store volatile i1 %c2, ptr addrspace(1) %at
  store volatile i1 %c3, ptr addrspace(1) %at
  store volatile i1 %c4, ptr addrspace(1) %at
  store volatile i1 %c5, ptr addrspace(1) %at
  store volatile i1 %c6, ptr addrspace(1) %at
  store volatile i1 %c7, ptr addrspace(1) %at
  ret void
}
