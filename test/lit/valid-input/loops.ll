; Irreducible, endless and waterfall loops, at each level and with both instruction selectors.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O1)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O3)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -global-isel)
; RUN: %all-taken
;
; At -O0 LLVM runs no scheduler, and so no pass of ours.
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O0)
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O0 %s -o - | cmp - %t.s

define amdgpu_kernel void @irreducible(ptr addrspace(1) %out, i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %step = mul i32 %thread, 7
  %mask = xor i32 %thread, 300
  %odd = icmp ugt i32 %thread, %n
  br i1 %odd, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %d, %right ]
  %b = add i32 %a, %step
  store volatile i32 %b, ptr addrspace(1) %out
  %done = icmp ugt i32 %b, %n
  br i1 %done, label %end, label %right
right:
  %c = phi i32 [ 1, %entry ], [ %b, %left ]
  %d = xor i32 %c, %mask
  store volatile i32 %d, ptr addrspace(1) %out
  br label %left
end:
  ret void
}

define void @endless(ptr addrspace(1) %out, i32 %x) {
entry:
  %y = mul i32 %x, %x
  %never = icmp eq i32 %y, 2
  br i1 %never, label %trap, label %loop
trap:
  call void @llvm.trap()
  unreachable
loop:
  store volatile i32 %y, ptr addrspace(1) %out
  br label %loop
}

; A descriptor and an index that differ from thread to thread.
define float @waterfalls(<4 x i32> %buffer, <32 x float> %table, i32 %n) {
entry:
  %offset = shl i32 %n, 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 %i, i32 0)
  %value = extractelement <32 x float> %table, i32 %index
  %next = add i32 %i, 4
  %again = fcmp olt float %value, 0.0
  br i1 %again, label %loop, label %end
end:
  ret float %value
}
