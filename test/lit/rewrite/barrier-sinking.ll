; The prefetch splits the loop's block between a barrier and the only use of a value from LDS.
; LLVM's machine sinking would take that read past the barrier, into the other waves' next writes.
; RUN: %llc -mcpu=gfx90a -spillway-force-rewrites -pass-remarks=spillway-rewrite %s -o %t.s 2>&1 \
; RUN:   | grep 'an iteration early'
; RUN: FileCheck %s --implicit-check-not=ASMSTART < %t.s
target triple = "amdgcn-amd-amdhsa"

; CHECK:     s_barrier
; CHECK:     ds_read
; CHECK:     s_barrier
; CHECK-NOT: ds_read
; CHECK:     s_endpgm
define amdgpu_kernel void @exchange(ptr addrspace(4) %in, ptr addrspace(3) %tile, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %id, 64
  %own = getelementptr i32, ptr addrspace(3) %tile, i32 %id
  %theirs = getelementptr i32, ptr addrspace(3) %tile, i32 %other
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %work = phi <32 x i32> [ splat (i32 3), %entry ], [ %sums, %loop ]
  %index = add i32 %id, %i
  %from = getelementptr i32, ptr addrspace(4) %in, i32 %index
  %x = load i32, ptr addrspace(4) %from
  store i32 %x, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %y = load i32, ptr addrspace(3) %theirs
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %ys = insertelement <32 x i32> %work, i32 %y, i32 0
  %squares = mul <32 x i32> %ys, %ys
  %sums = add <32 x i32> %squares, %work
  %first = extractelement <32 x i32> %sums, i32 0
  %out = getelementptr i32, ptr addrspace(3) %own, i32 256
  store i32 %first, ptr addrspace(3) %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
