; Limits that make no sense are ignored as LLVM ignores them, and never make our IR invalid.
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -spillway-print-before=sink %s -o %t.s \
; RUN:   -pass-remarks-output=%t.yaml 2> %t.sw
; RUN: FileCheck %s < %t.sw
; RUN: grep -v '^warning: .*occupancy' %t.sw | spillway-pass - -o /dev/null 2>&1 | count 0
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o - | cmp - %t.s

; CHECK-LABEL: function sensible
; CHECK-NEXT: min-group-size=64 max-group-size=256 min-waves=2 max-waves=4 num-vgpr=40
define amdgpu_kernel void @sensible() "amdgpu-flat-work-group-size"="64,256" "amdgpu-waves-per-eu"="2,4" "amdgpu-num-vgpr"="40" {
  ret void
}

; CHECK-LABEL: function reversed
; CHECK-NEXT: min-group-size=1 max-group-size=1024
; CHECK-NOT: -waves=
define amdgpu_kernel void @reversed() "amdgpu-flat-work-group-size"="256,64" "amdgpu-waves-per-eu"="4,2" {
  ret void
}

; CHECK-LABEL: function zero
; CHECK-NEXT: min-group-size=1 max-group-size=1024
; CHECK-NOT: {{-waves=|num-vgpr}}
define amdgpu_kernel void @zero() "amdgpu-flat-work-group-size"="0,0" "amdgpu-waves-per-eu"="0,0" "amdgpu-num-vgpr"="0" "amdgpu-max-memory-clause"="0" {
  ret void
}

; CHECK-LABEL: function huge
; CHECK-NEXT: min-group-size=1 max-group-size=1024
; CHECK-NOT: -waves=
define amdgpu_kernel void @huge() "amdgpu-flat-work-group-size"="1,4000000000" "amdgpu-waves-per-eu"="4000000000" "amdgpu-num-vgpr"="4000000000" "amdgpu-max-memory-clause"="4000000000" {
  ret void
}
