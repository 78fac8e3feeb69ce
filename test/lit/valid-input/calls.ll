; Direct, indirect, recursive and tail calls, with arguments on the stack.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx906)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %if !llvm-23 %{ -global-isel %})
; RUN: %all-taken

declare <40 x i32> @wide(<40 x i32>)
declare float @external(float)

define i32 @recursive(i32 %n) {
  %stop = icmp ult i32 %n, 2
  br i1 %stop, label %end, label %deeper
deeper:
  %less = sub i32 %n, 1
  %square = mul i32 %n, %n
  %below = call i32 @recursive(i32 %less)
  %sum = add i32 %below, %square
  br label %end
end:
  %result = phi i32 [ 1, %0 ], [ %sum, %deeper ]
  ret i32 %result
}

define float @tail(float %x) {
  %twice = fadd float %x, %x
  %result = tail call float @external(float %twice)
  ret float %result
}

define <40 x i32> @on_the_stack(<40 x i32> %all) {
  %result = call <40 x i32> @wide(<40 x i32> %all)
  ret <40 x i32> %result
}

; The pointer differs from thread to thread, so that call is in a waterfall loop.
define amdgpu_kernel void @in_a_loop(ptr addrspace(1) %table, ptr addrspace(1) %out, i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr ptr, ptr addrspace(1) %table, i32 %thread
  %callee = load ptr, ptr addrspace(1) %slot
  %offset = xor i32 %thread, 77
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = call i32 @recursive(i32 %i)
  %b = call i32 %callee(i32 %a, i32 %offset)
  store i32 %b, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}
