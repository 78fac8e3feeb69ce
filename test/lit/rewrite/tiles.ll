; A load from LDS is repeated for another tile only where nothing can write in between.
; RUN: %llc -mcpu=gfx906 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s \
; RUN:   -pass-remarks-missed=spillway-rewrite 2> %t.log
; RUN: FileCheck %s < %t.log
; RUN: grep 'not updated in tiles: they share more work' %t.log
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @tiled(
; CHECK:      load <8 x i32>, ptr addrspace(3) %lds
; CHECK:      mul
; CHECK:      fence syncscope("singlethread")
; CHECK:      load <8 x i32>, ptr addrspace(3) %lds
; CHECK:      mul
define amdgpu_kernel void @tiled(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %x2, %loop ]
  %y0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %y2, %loop ]
  %at = getelementptr <4 x i32>, ptr addrspace(3) %own, i32 %i
  %a = load <8 x i32>, ptr addrspace(3) %at
  %b = load <8 x i32>, ptr addrspace(3) %own
  %c = load <8 x i32>, ptr addrspace(3) %lds
  %x1 = xor <8 x i32> %x0, %a
  %y1 = xor <8 x i32> %y0, %b
  %x2 = mul <8 x i32> %x1, %c
  %y2 = mul <8 x i32> %y1, %c
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %sum = add <8 x i32> %x2, %y2
  store <8 x i32> %sum, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @written(
; CHECK-NOT:  fence
define amdgpu_kernel void @written(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %x2, %loop ]
  %y0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %y2, %loop ]
  %at = getelementptr <4 x i32>, ptr addrspace(3) %own, i32 %i
  %a = load <8 x i32>, ptr addrspace(3) %at
  %b = load <8 x i32>, ptr addrspace(3) %own
  %c = load <8 x i32>, ptr addrspace(3) %lds
  %x1 = xor <8 x i32> %x0, %a
  %y1 = xor <8 x i32> %y0, %b
  store i32 %i, ptr addrspace(3) %lds
  %x2 = mul <8 x i32> %x1, %c
  %y2 = mul <8 x i32> %y1, %c
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %sum = add <8 x i32> %x2, %y2
  store <8 x i32> %sum, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @shared_work(
; CHECK-NOT:  fence
; CHECK:      ret void
define amdgpu_kernel void @shared_work(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(3) %lds, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %x2, %loop ]
  %y0 = phi <8 x i32> [ zeroinitializer, %entry ], [ %y2, %loop ]
  %at = getelementptr <4 x i32>, ptr addrspace(3) %own, i32 %i
  %a = load <8 x i32>, ptr addrspace(3) %at
  %b = load <8 x i32>, ptr addrspace(3) %own
  %c = load <8 x i32>, ptr addrspace(3) %lds
  %d = mul <8 x i32> %c, %c
  %x1 = xor <8 x i32> %x0, %a
  %y1 = xor <8 x i32> %y0, %b
  %x2 = mul <8 x i32> %x1, %d
  %y2 = mul <8 x i32> %y1, %d
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %sum = add <8 x i32> %x2, %y2
  store <8 x i32> %sum, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-num-vgpr"="26" }
