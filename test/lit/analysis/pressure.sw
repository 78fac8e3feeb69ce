; The most registers that are needed at once, in each file.
; RUN: spillway-pass %s --analyses | FileCheck --match-full-lines %s
spillway-ir 1

; CHECK-LABEL: function files:
; CHECK-NEXT: block 0: peak s2 v3 a4 live-in
function files
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $scc:n
bb0:
  %0:s2, %1:v3, %2:a4, $scc = MAKE | valu
  USE %0, %1, %2, $scc | vmem store

; A result takes the place of a source that ends.
; CHECK-LABEL: function reuse:
; CHECK-NEXT: block 0: peak s0 v2 a0 live-in
function reuse
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE | valu
  %1:v2 = STEP %0, %0 | valu
  USE %1 | vmem store

; CHECK-LABEL: function early_clobber:
; CHECK-NEXT: block 0: peak s0 v4 a0 live-in
function early_clobber
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE | valu
  early-clobber %1:v2 = STEP %0 | valu
  USE %1 | vmem store

; CHECK-LABEL: function tied:
; CHECK-NEXT: block 0: peak s0 v2 a0 live-in
function tied
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE | valu
  early-clobber %0 = STEP tied %0 | valu
  USE %0 | vmem store

; CHECK-LABEL: function unread_result:
; CHECK-NEXT: block 0: peak s0 v5 a0 live-in
function unread_result
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = MAKE | valu
  %1:v4 = UNREAD | valu
  USE %0 | vmem store

; CHECK-LABEL: function unaligned_halves:
; CHECK-NEXT: block 0: peak s0 v3 a0 live-in
function unaligned_halves
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  undef %0:v2[0] = LOW | valu
  undef %1:v2[0] = LOW | valu
  undef %2:v2[0] = LOW | valu
  USE %0[0], %1[0], %2[0] | vmem store

; Each of the three needs an even register.
; CHECK-LABEL: function aligned_halves:
; CHECK-NEXT: block 0: peak s0 v6 a0 live-in
function aligned_halves
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  undef %0:v2/2[0] = LOW | valu
  undef %1:v2/2[0] = LOW | valu
  undef %2:v2/2[0] = LOW | valu
  USE %0[0], %1[0], %2[0] | vmem store

; %0 must lie beside the 30 that the call overwrites. Its argument need not.
; CHECK-LABEL: function across_a_call:
; CHECK-NEXT: block 0: peak s32 v0 a0 live-in
function across_a_call
  facts processor=gfx90a kernel wave-size=64 max-group-size=256 call-clobbers=30
bb0:
  %0:s2, %1:s4 = MAKE | salu
  CALL %1 | salu call wall
  USE %0 | vmem store
