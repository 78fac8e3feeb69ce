; Cheaper forms of byte-wise arithmetic, and the near misses that must stay.
; RUN: %llc -mcpu=gfx1100 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s
; RUN: python3 "%root/test/emulator/compare" --build %build -j1 --mode=-spillway-force-rewrites \
; RUN:   --cpu gfx1100 %s | grep '3 passed'
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @constants(
; CHECK:      [[HIGH:%.*]] = shl i32 %x, 8
; CHECK:      sub i32 [[HIGH]],
; CHECK:      call i32 @llvm.amdgcn.perm(i32 %byte, i32 %byte, i32 0)
; CHECK:      mul i32 %nine_bits, 16843009
; CHECK-NEXT: mul i32 %x, 11
; CHECK-NEXT: mul i32 %byte, 255
define amdgpu_kernel void @constants(ptr addrspace(1) %p) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %byte = lshr i32 %x, 24
  %nine_bits = lshr i32 %x, 23
  %a = mul i32 %x, 255
  %b = mul i32 %byte, 16843009
  %c = mul i32 %nine_bits, 16843009
  %d = mul i32 %x, 11
  %e = mul i32 %byte, 255
  %ab = xor i32 %a, %b
  %cd = xor i32 %c, %d
  %abe = xor i32 %ab, %e
  %all = xor i32 %abe, %cd
  store i32 %all, ptr addrspace(1) %at
  ret void
}

; Bits 16 to 18 go to bits 4, 12 and 20. Those that go to 0, 2 and 4 would meet in the product.
; CHECK-LABEL: @spread(
; CHECK:      [[DOWN:%.*]] = lshr i32 %x, 16
; CHECK-NEXT: [[FIELD:%.*]] = and i32 [[DOWN]], 7
; CHECK-NEXT: [[COPIES:%.*]] = mul i32 [[FIELD]], 16513
; CHECK-NEXT: [[BITS:%.*]] = and i32 [[COPIES]], 65793
; CHECK-NEXT: shl i32 [[BITS]], 4
; CHECK-NOT:  mul
; CHECK:      ret void
define amdgpu_kernel void @spread(ptr addrspace(1) %p) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %word = load i32, ptr addrspace(1) %at
  %x = mul i32 %word, -1640531535
  %s0 = lshr i32 %x, 12
  %t0 = and i32 %s0, 16
  %s1 = lshr i32 %x, 5
  %t1 = and i32 %s1, 4096
  %s2 = and i32 %x, 262144
  %t2 = shl i32 %s2, 2
  %t01 = or i32 %t0, %t1
  %far = or i32 %t01, %t2
  %u0 = and i32 %x, 1
  %s3 = shl i32 %x, 1
  %u1 = and i32 %s3, 4
  %s4 = shl i32 %x, 2
  %u2 = and i32 %s4, 16
  %u01 = or i32 %u0, %u1
  %near = or i32 %u01, %u2
  %all = xor i32 %far, %near
  store i32 %all, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @bytes(
; CHECK-COUNT-2: sitofp i8 {{.*}} to half
; CHECK: sitofp <2 x i8> %odd_bytes
define amdgpu_kernel void @bytes(ptr addrspace(1) %p) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %word = load i16, ptr addrspace(1) %at
  %x = mul i16 %word, 12345
  %one = insertelement <2 x i16> poison, i16 %x, i64 0
  %both = shufflevector <2 x i16> %one, <2 x i16> poison, <2 x i32> zeroinitializer
  %shifted = lshr <2 x i16> %both, <i16 0, i16 8>
  %bytes = trunc <2 x i16> %shifted to <2 x i8>
  %a = sitofp <2 x i8> %bytes to <2 x half>
  %odd = lshr <2 x i16> %both, <i16 0, i16 7>
  %odd_bytes = trunc <2 x i16> %odd to <2 x i8>
  %b = sitofp <2 x i8> %odd_bytes to <2 x half>
  %all = fadd <2 x half> %a, %b
  store <2 x half> %all, ptr addrspace(1) %at
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
