; Operands that do not fit are loaded behind a branch, unless something may write them on the way.
; RUN: %llc -mcpu=gfx906 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @delayed(
; CHECK:      {{^}}join:
; CHECK-NEXT: phi
; CHECK-NEXT: %operand = load
define amdgpu_kernel void @delayed(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <8 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %join ]
  %at = getelementptr <8 x i32>, ptr addrspace(3) %own, i32 %i
  %operand = load <8 x i32>, ptr addrspace(3) %at
  %inside = icmp ult i32 %id, %i
  br i1 %inside, label %guarded, label %join
guarded:
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %word = load i32, ptr addrspace(1) %from
  br label %join
join:
  %step = phi i32 [ 1, %loop ], [ %word, %guarded ]
  %more = mul <8 x i32> %sum, %operand
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store <8 x i32> %more, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @written_in_guard(
; CHECK:      %operand = load
; CHECK:      {{^}}join:
define amdgpu_kernel void @written_in_guard(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <8 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %join ]
  %at = getelementptr <8 x i32>, ptr addrspace(3) %own, i32 %i
  %operand = load <8 x i32>, ptr addrspace(3) %at
  %inside = icmp ult i32 %id, %i
  br i1 %inside, label %guarded, label %join
guarded:
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %word = load i32, ptr addrspace(1) %from
  store i32 %word, ptr addrspace(3) %own
  br label %join
join:
  %step = phi i32 [ 1, %loop ], [ %word, %guarded ]
  %more = mul <8 x i32> %sum, %operand
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store <8 x i32> %more, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @barrier_ahead(
; CHECK:      %operand = load
; CHECK:      {{^}}join:
define amdgpu_kernel void @barrier_ahead(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <8 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %join ]
  %at = getelementptr <8 x i32>, ptr addrspace(3) %own, i32 %i
  %operand = load <8 x i32>, ptr addrspace(3) %at
  call void @llvm.amdgcn.s.barrier()
  %inside = icmp ult i32 %id, %i
  br i1 %inside, label %guarded, label %join
guarded:
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %word = load i32, ptr addrspace(1) %from
  br label %join
join:
  %step = phi i32 [ 1, %loop ], [ %word, %guarded ]
  %more = mul <8 x i32> %sum, %operand
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store <8 x i32> %more, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-num-vgpr"="32" }
