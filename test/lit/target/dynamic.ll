; How dynamic LDS and dynamic VGPRs reach the facts. launchable.test shows what follows from them.
;
; DEFINE: %{llc} = %llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -o /dev/null -spillway-print-before=sink
; RUN: %{llc} %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %{llc} %s -spillway-dynamic-lds=100 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: %{llc} %s -spillway-dynamic-lds=attribute=200,100,none=300 2>&1 | FileCheck %s --check-prefixes=CHECK,NAMED
;
; RUN: sed 's/"4096"/"4k"/' %s | not %{llc} 2>&1 | FileCheck %s --check-prefix=BAD-ATTRIBUTE
; BAD-ATTRIBUTE: "spillway-dynamic-lds" of 'attribute': expected a number of bytes, not '4k'
; RUN: not %{llc} %s -spillway-dynamic-lds=k=-1 2>&1 | FileCheck %s --check-prefix=BAD-OPTION
; BAD-OPTION: -spillway-dynamic-lds: expected BYTES or KERNEL=BYTES

@shared = external addrspace(3) global [0 x i32]

; CHECK-LABEL: function array
; PLAIN-NEXT: facts {{.*}} dynamic-lds{{ }}
; ALL-NEXT:   facts {{.*}} dynamic-lds-bytes=100
; NAMED-NEXT: facts {{.*}} dynamic-lds-bytes=100
define amdgpu_kernel void @array() {
  store i32 0, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i32 4)
  ret void
}

; CHECK-LABEL: function attribute
; PLAIN-NEXT: facts {{.*}} dynamic-lds-bytes=4096
; ALL-NEXT:   facts {{.*}} dynamic-lds-bytes=4096
; NAMED-NEXT: facts {{.*}} dynamic-lds-bytes=200
define amdgpu_kernel void @attribute(ptr addrspace(3) %lds) "spillway-dynamic-lds"="4096" {
  ret void
}

; CHECK-LABEL: function none
; PLAIN-NOT:  dynamic-lds
; ALL-NOT:    dynamic-lds
; NAMED-NEXT: facts {{.*}} dynamic-lds-bytes=300
define amdgpu_kernel void @none() {
  ret void
}

; CHECK-LABEL: function blocks
; CHECK-NEXT: facts {{.*}} vgpr-block=16 {{.*}} vgprs=128
define amdgpu_cs void @blocks() "amdgpu-dynamic-vgpr-block-size"="16" {
  ret void
}
