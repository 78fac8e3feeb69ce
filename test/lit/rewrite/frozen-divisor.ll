; The multiplier is made ahead of the loop, and earlier users of the divisor stay as they are.
; RUN: %llc -mcpu=gfx906 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK:      %some = icmp ne i32 %frozen, 0
; CHECK:      {{^}}ahead:
; CHECK:      @llvm.amdgcn.rcp
; CHECK:      {{^}}loop:
; CHECK-NOT:  div
; CHECK:      {{^}}exit:
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %d) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %frozen = freeze i32 %d
  %some = icmp ne i32 %frozen, 0
  br i1 %some, label %ahead, label %exit
ahead:
  br label %loop
loop:
  %i = phi i32 [ %id, %ahead ], [ %next, %loop ]
  %row = udiv i32 %i, %frozen
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %row, ptr addrspace(1) %at
  %next = add i32 %i, 64
  %again = icmp ult i32 %next, 4096
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
