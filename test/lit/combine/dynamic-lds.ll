; LLVM adds the start of dynamic LDS, which is 0, to each address. The sums are gone from the loop.
; RUN: llc -O3 -mcpu=gfx942 %s -o - | FileCheck %s --check-prefix=STOCK
; RUN: %llc -mcpu=gfx942 %s -o - -spillway-max-regs=64 | FileCheck %s --implicit-check-not='v_add_u32_e32 v{{[0-9]+}}, 0, v'
; STOCK: v_add_u32_e32 v{{[0-9]+}}, 0, v
; CHECK: ds_read_b32
; CHECK: v_mov_b64_e32 v[{{[0-9:]+}}], 0
; CHECK: global_store_dwordx4

target triple = "amdgcn-amd-amdhsa"
@shared = external addrspace(3) global [0 x i8], align 16

define amdgpu_kernel void @gather(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = shl i32 %id, 2
  %offset = xor i32 %scaled, 72
  %from = getelementptr i8, ptr addrspace(3) @shared, i32 %offset
  %value = load i32, ptr addrspace(3) %from
  %padded = insertelement <4 x i32> zeroinitializer, i32 %value, i32 0
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %padded, ptr addrspace(1) %to
  ret void
}
