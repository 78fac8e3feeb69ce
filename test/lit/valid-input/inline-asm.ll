; Inline asm with tied, early-clobber, fixed and overwritten registers, and asm that changes exec.
;
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a)
; RUN: %all-taken
; RUN: %compiles(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O1)
; RUN: %all-taken

define amdgpu_kernel void @constraints(ptr addrspace(1) %out, i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %a = xor i32 %thread, 5
  %b = mul i32 %thread, 1234
  %c = add i32 %n, 99
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %tied = call i32 asm "v_add_u32 $0, $0, $2", "=v,0,v"(i32 %i, i32 %a)
  %two = call { i32, <2 x i32> } asm sideeffect "; $0 $1 $2", "=&v,=&a,s,~{vcc},~{memory}"(i32 %c)
  %first = extractvalue { i32, <2 x i32> } %two, 0
  %second = extractvalue { i32, <2 x i32> } %two, 1
  %saved = call i64 asm sideeffect "s_or_saveexec_b64 $0, -1", "=s,~{scc}"()
  %fixed = call i32 asm sideeffect "; $0 $1", "={v7},{v9},a,v"(i32 %b, <2 x i32> %second, i32 %first)
  call void asm sideeffect "s_mov_b64 exec, $0", "s"(i64 %saved)
  %sum = add i32 %fixed, %tied
  store volatile i32 %sum, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}
