; Small callees are inlined, and what they got by reference leaves scratch memory. A callee that
; must stay keeps the others too.
; RUN: %llc -mcpu=gfx942 -spillway-force-rewrites -pass-remarks=spillway-rewrite %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark
; RUN: FileCheck %s --implicit-check-not=only_here: < %t.s
target triple = "amdgcn-amd-amdhsa"

; REMARK: remark: {{.*}} inlined a call of only_here
; REMARK: remark: {{.*}} inlined a call of twice

; CHECK-LABEL: {{^}}small:
; CHECK-NOT:   s_swappc
; CHECK:       ScratchSize: 0
define amdgpu_kernel void @small(ptr addrspace(1) %out, i32 %n) {
  %slot = alloca i32, addrspace(5)
  store i32 %n, ptr addrspace(5) %slot
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %a = call i32 @only_here(ptr %flat)
  %b = call i32 @twice(i32 %a)
  store i32 %b, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL:   {{^}}forbidden:
; CHECK-COUNT-2: s_swappc
define amdgpu_kernel void @forbidden(ptr addrspace(1) %out, i32 %n) {
  %a = call i32 @twice(i32 %n)
  %b = call i32 @apart(i32 %a)
  store i32 %b, ptr addrspace(1) %out
  ret void
}

define internal i32 @only_here(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}

define internal i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define internal i32 @apart(i32 %x) noinline {
  %y = mul i32 %x, %x
  ret i32 %y
}
