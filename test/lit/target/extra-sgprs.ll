; On gfx9 a wave gets up to six SGPRs on top of its own, and 80 in all allow 10 waves. A way out is
; offered only where a trial has seen fewer, so it shows that trials count them as LLVM does.
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -mattr=-xnack %s -o %t.s \
; RUN:   -pass-remarks-analysis=spillway 2>&1 | FileCheck %s --implicit-check-not="way out"

; CHECK: nothing_extra on gfx900: 10 of 10 waves, {{.*}} 80 SGPRs
define amdgpu_kernel void @nothing_extra() #0 {
  call void asm sideeffect "", "~{s79}"()
  ret void
}

; CHECK: way out: {{.*}} SGPR(s) too many for 10 waves
; CHECK: with_vcc on gfx900: 9 of 10 waves, {{.*}} 81 SGPRs
define amdgpu_kernel void @with_vcc() #0 {
  call void asm sideeffect "", "~{s78},~{vcc}"()
  ret void
}

; CHECK: way out: {{.*}} SGPR(s) too many for 10 waves
; CHECK: flat_scratch on gfx900: 9 of 10 waves, {{.*}} 81 SGPRs
define amdgpu_kernel void @flat_scratch(ptr %anywhere) #0 {
  call void asm sideeffect "", "~{s74}"()
  store volatile i32 0, ptr %anywhere
  ret void
}

; CHECK: flat_scratch_fits on gfx900: 10 of 10 waves, {{.*}} 80 SGPRs
define amdgpu_kernel void @flat_scratch_fits(ptr %anywhere) #0 {
  call void asm sideeffect "", "~{s73}"()
  store volatile i32 0, ptr %anywhere
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
