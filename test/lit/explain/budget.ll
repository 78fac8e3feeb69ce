; Each cause of the budget, and each remedy that lifts it.
;
; RUN: %explain -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 %s 2>&1 | FileCheck %s -DWAVES=%if llvm-23 %{8%} %else %{9%}

; CHECK: verdict: registers do not limit it
; CHECK-NOT: way out
; CHECK: budget: 256 VGPRs {{.*}} because that is all that the register file lets one wave have; at most 10 waves, with 24 VGPRs: the processor's limit{{$}}
; CHECK-LABEL: register_file on gfx906: 10 of 10 waves
define amdgpu_kernel void @register_file() #0 {
  ret void
}

; CHECK: tried: with __launch_bounds__({{512|256}}): 0 VGPR spills
; CHECK: way out: at least {{3[2-9]}} VGPRs too many to stop spilling{{$}}
; CHECK: budget: 64 VGPRs {{.*}} because a group of up to 1024 work-items (HIP's default) must fit, which takes 4 waves on each SIMD
; CHECK-LABEL: default_group on gfx906
define amdgpu_kernel void @default_group(ptr addrspace(3) %p) {
  %all = load volatile <96 x i32>, ptr addrspace(3) %p
  store volatile <96 x i32> %all, ptr addrspace(3) %p
  ret void
}

; CHECK: because a group of up to 768 work-items must fit, which takes 3 waves on each SIMD; at most 9 waves, with 28 VGPRs: limited by the group size
; CHECK-LABEL: large_group on gfx906:
; CHECK-SAME: {{^}} [[WAVES]] of 9 waves
define amdgpu_kernel void @large_group() "amdgpu-flat-work-group-size"="768,768" {
  ret void
}

; CHECK: tried: with amdgpu_waves_per_eu(3){{.*}}: 0 VGPR spills, 3 waves
; CHECK: budget: 48 VGPRs {{.*}} because waves-per-eu asks for at least 5 waves; at most 6 waves, with 40 VGPRs: limited by waves-per-eu
; CHECK-LABEL: waves_per_eu on gfx906
define amdgpu_kernel void @waves_per_eu(ptr addrspace(3) %p) #0 "amdgpu-waves-per-eu"="5,6" {
  %all = load volatile <64 x i32>, ptr addrspace(3) %p
  store volatile <64 x i32> %all, ptr addrspace(3) %p
  ret void
}

; CHECK: tried: with no amdgpu_num_vgpr: 0 VGPR spills
; CHECK: budget: 40 VGPRs {{.*}} because amdgpu-num-vgpr is 40
; CHECK-LABEL: num_vgpr on gfx906
define amdgpu_kernel void @num_vgpr(ptr addrspace(3) %p) #0 "amdgpu-num-vgpr"="40" {
  %all = load volatile <64 x i32>, ptr addrspace(3) %p
  store volatile <64 x i32> %all, ptr addrspace(3) %p
  ret void
}

@tile = internal addrspace(3) global [5000 x i32] poison

; CHECK: at most 3 waves, with 84 VGPRs: limited by 20000 bytes of LDS a group{{$}}
; CHECK-LABEL: static_lds on gfx906: 3 of 3 waves
define amdgpu_kernel void @static_lds() #0 {
  store volatile i32 0, ptr addrspace(3) @tile
  ret void
}

; CHECK: the processor's limit; dynamic LDS is not counted, and may allow fewer
; CHECK-LABEL: lds_argument on gfx906
define amdgpu_kernel void @lds_argument(ptr addrspace(3) %p) #0 {
  ret void
}

define internal void @hungry() noinline norecurse {
  call void asm sideeffect "", "~{v100}"()
  ret void
}

; CHECK: at most 2 waves, {{.*}} limited by a callee that uses 101 VGPRs
; CHECK-LABEL: caller on gfx906: 2 of 2 waves, 101 VGPRs
define amdgpu_kernel void @caller() #0 {
  call void @hungry()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
