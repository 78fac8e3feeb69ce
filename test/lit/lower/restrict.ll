; What a kernel only reads through a restrict argument is constant for the whole launch.
; LLVM 23 turns such arguments into loads, which hides them.
; UNSUPPORTED: llvm-23
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -spillway-passes=none -enable-misched=0 \
; RUN:   -spillway-print-before=sink %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: function kernel
; CHECK: GLOBAL_LOAD_UBYTE{{.*}} | vmem repeatable load
; CHECK: GLOBAL_LOAD_USHORT{{.*}} | vmem load reads=
; CHECK: GLOBAL_LOAD_DWORD{{.*}} | vmem load reads=
define amdgpu_kernel void @kernel(ptr addrspace(1) noalias readonly %both, ptr addrspace(1) noalias %restrict,
                                  ptr addrspace(1) readonly %const) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i8, ptr addrspace(1) %both, i32 %id
  %a = load i8, ptr addrspace(1) %p
  store volatile i8 %a, ptr addrspace(3) null
  %q = getelementptr i16, ptr addrspace(1) %restrict, i32 %id
  %b = load i16, ptr addrspace(1) %q
  store volatile i16 %b, ptr addrspace(3) null
  %r = getelementptr i32, ptr addrspace(1) %const, i32 %id
  %c = load i32, ptr addrspace(1) %r
  store volatile i32 %c, ptr addrspace(3) null
  ret void
}

; Other waves may be anywhere in the kernel while one is in this function.
; CHECK-LABEL: function callable
; CHECK: GLOBAL_LOAD_DWORD {{.*}}| vmem load reads=
define i32 @callable(ptr addrspace(1) noalias readonly %both) {
  %a = load i32, ptr addrspace(1) %both
  ret i32 %a
}

; CHECK-LABEL: function either
; CHECK: GLOBAL_LOAD_DWORD{{.*}} | vmem load reads=
define amdgpu_kernel void @either(ptr addrspace(1) noalias readonly %both, ptr addrspace(1) %other) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr addrspace(1) %both, ptr addrspace(1) %other
  %a = load i32, ptr addrspace(1) %p
  store volatile i32 %a, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: function lds
; CHECK: DS_READ_B32{{.*}} | lds load reads=12
define amdgpu_kernel void @lds(ptr addrspace(3) noalias readonly %both) {
  %a = load i32, ptr addrspace(3) %both
  store volatile i32 %a, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: function volatile
; CHECK: GLOBAL_LOAD_DWORD{{.*}} | vmem load ordered
define amdgpu_kernel void @volatile(ptr addrspace(1) noalias readonly %both) {
  %a = load volatile i32, ptr addrspace(1) %both
  ret void
}
