; On gfx9 a wave gets up to six SGPRs on top of its own, and 64 in all allow 10 waves. Trials count
; them as the final code does.
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -mattr=-xnack %s -o %t.s \
; RUN:   -spillway-max-regs=100 -spillway-trace -pass-remarks-analysis=spillway 2>&1 | FileCheck %s

; CHECK: nothing_extra: #1 [waves 10, {{.*}} on trial
; CHECK: nothing_extra on gfx900: 10 of 10 waves, {{.*}} 64 SGPRs
define amdgpu_kernel void @nothing_extra() #0 {
  call void asm sideeffect "", "~{s63}"()
  ret void
}

; CHECK: with_vcc: #1 [waves 8, {{.*}} on trial
; CHECK: with_vcc on gfx900: 8 of 10 waves, {{.*}} 65 SGPRs
define amdgpu_kernel void @with_vcc() #0 {
  call void asm sideeffect "", "~{s62},~{vcc}"()
  ret void
}

; CHECK: flat_scratch: #1 [waves 8, {{.*}} on trial
; CHECK: flat_scratch on gfx900: 8 of 10 waves, {{.*}} 65 SGPRs
define amdgpu_kernel void @flat_scratch(ptr %anywhere) #0 {
  call void asm sideeffect "", "~{s58}"()
  store volatile i32 0, ptr %anywhere
  ret void
}

; CHECK: flat_scratch_fits: #1 [waves 10, {{.*}} on trial
; CHECK: flat_scratch_fits on gfx900: 10 of 10 waves, {{.*}} 64 SGPRs
define amdgpu_kernel void @flat_scratch_fits(ptr %anywhere) #0 {
  call void asm sideeffect "", "~{s57}"()
  store volatile i32 0, ptr %anywhere
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
