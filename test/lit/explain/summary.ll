; The summary has the figures of the assembly, and asking for remarks never changes that assembly.
;
; DEFINE: %{flags} =
; DEFINE: %{check} = \
; DEFINE:   %llc -mtriple=amdgcn-amd-amdhsa %{flags} %s -o %t.s -pass-remarks-analysis=spillway 2> %t.remarks && \
; DEFINE:   python3 %S/Inputs/compare_summaries.py %t.remarks %t.s | FileCheck %s && \
; DEFINE:   %llc -mtriple=amdgcn-amd-amdhsa %{flags} %s -o - | cmp - %t.s
; REDEFINE: %{flags} = -mcpu=gfx90a
; RUN: %{check}
; RUN: grep -E 'spills on .* [1-9][0-9]* VGPR spills, [1-9][0-9]* SGPR spills' %t.remarks
; REDEFINE: %{flags} = -mcpu=gfx90a -O0
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx900 -mattr=-xnack -spillway-passes=none
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{check}
; CHECK-DAG: leaf: {{[34]}} figures agree
; CHECK-DAG: caller: {{[67]}} figures agree
; CHECK-DAG: indirect: {{[2-7]}} figures agree
; CHECK-DAG: spills: {{[67]}} figures agree
;
; Whoever asks only for what was done gets the summary too, and nobody else gets anything.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o /dev/null -pass-remarks=spillway 2>&1 | grep 'caller on gfx90a' | count 1
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o /dev/null -pass-remarks-analysis=no-such-pass 2>&1 | count 0

define internal void @leaf() noinline norecurse {
  %slot = alloca [9 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v70},~{s60}"()
  ret void
}

define amdgpu_kernel void @caller() {
  call void @leaf()
  ret void
}

; Its figures are known only at the end of the module.
define amdgpu_kernel void @indirect(ptr %function) {
  call void %function()
  ret void
}

define amdgpu_kernel void @spills(ptr addrspace(3) %p) "amdgpu-num-vgpr"="24" "amdgpu-num-sgpr"="48" {
  %a = call <16 x i32> asm sideeffect "", "=s"()
  %b = call <16 x i32> asm sideeffect "", "=s"()
  %c = call <16 x i32> asm sideeffect "", "=s"()
  %all = load volatile <64 x i32>, ptr addrspace(3) %p
  store volatile <64 x i32> %all, ptr addrspace(3) %p
  call void asm sideeffect "", "s"(<16 x i32> %a)
  call void asm sideeffect "", "s"(<16 x i32> %b)
  call void asm sideeffect "", "s"(<16 x i32> %c)
  ret void
}
