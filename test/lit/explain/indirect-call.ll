; A call whose target is not known is charged the hungriest function of the module, even a later one.
;
; RUN: %explain -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 %s 2>&1 | FileCheck %s

; One that LLVM has turned into direct calls is still told as what the author wrote.
; CHECK: verdict: registers hold it to 2 of 10 waves{{.*}} Cause: the call of dispatch, which needs 101 VGPRs{{.*}} because an indirect call may reach hungry
; CHECK: promoted on gfx906

; CHECK: verdict: registers hold it to 2 of 10 waves{{.*}} Cause: the indirect call is charged {{.*}} the 101 VGPRs of hungry
; CHECK-NEXT: way out: {{.*}} untried: call the function directly
; CHECK: indirect on gfx906: 2 of 10 waves, 101 VGPRs
define amdgpu_kernel void @indirect(ptr %function) #0 {
  call void %function()
  ret void
}

define internal void @dispatch(ptr %function) noinline norecurse #0 {
  %same = icmp eq ptr %function, @hungry
  br i1 %same, label %call, label %done
call:
  call void @hungry()
  br label %done
done:
  ret void
}

define amdgpu_kernel void @promoted(ptr %function) #0 {
  call void @dispatch(ptr %function)
  ret void
}

define internal void @hungry() noinline norecurse #0 {
  call void asm sideeffect "", "~{v100}"()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
