; The real reach of 128 KiB, with inline asm of a known size. That close to it, a trial decides.
;
; DEFINE: %{llc} = %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %all-remarks
; RUN: sed 's/BYTES/32750/' %s | %{llc} -o %t.s 2>&1 | FileCheck %s --check-prefix=INSIDE --implicit-check-not=remark
; RUN: not grep s_getpc_b64 %t.s
; INSIDE: remark: {{.*}} secured no SGPR pair: {{.*}} reach of 131072
;
; RUN: sed 's/BYTES/32768/' %s > %t.ll
; RUN: %{llc} %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=OUTSIDE
; RUN: %check-jumps < %t.s | grep '1 long jumps, 0 emergency spills'
; RUN: %{llc} %t.ll -o %t.o -filetype=obj -spillway-trials=0 2>&1 | FileCheck %s --check-prefix=OUTSIDE
; OUTSIDE: secured an SGPR pair at the branch {{.*}} estimated 131{{...}} bytes and reaches 131072
; OUTSIDE: the final code has 1 long jump; a pair was secured at 1 branch
;
; The pair shows in our text, and reaches LLVM as a dead result of the branch.
; RUN: %{llc} %t.ll -o - -stop-after=spillway -spillway-print-after=long-branch 2> %t.sw | FileCheck %s --check-prefix=MIR
; RUN: grep -E '^bb0: .*jump-pair=%%[0-9]+:s2' %t.sw
; MIR: S_CBRANCH_SCC{{.*}} implicit-def dead early-clobber %{{[0-9]+}}
;
; A short branch gets no remark, and LLVM's pass stands down however eager it is made.
; RUN: sed 's/BYTES/4/' %s > %t.ll
; RUN: %{llc} %t.ll -o /dev/null 2>&1 | count 0
; DEFINE: %{reserved} = %{llc} %t.ll -o - -amdgpu-long-branch-factor=100000 -stop-before=branch-relaxation
; RUN: %{reserved} | grep "longBranchReservedReg: ''"
; RUN: %{reserved} -spillway-passes=clause | grep "longBranchReservedReg: '.sgpr"

define amdgpu_kernel void @far(i32 %n, ptr addrspace(1) %out) {
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %end, label %long

long:
  call void asm sideeffect ".space BYTES", ""()
  call void asm sideeffect ".space BYTES", ""()
  call void asm sideeffect ".space BYTES", ""()
  call void asm sideeffect ".space BYTES", ""()
  br label %end

end:
  store i32 %n, ptr addrspace(1) %out
  ret void
}
