; RUN: spillway-pass %s -spillway-passes=assign -spillway-max-regs=8 --remarks 2> %t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
spillway-ir 2

; A copy vanishes if its result takes the place of its source, though a lower one is free.
; CHECK-LABEL: function coalesces
; CHECK: reg %1:v {{.*}}at=1
; CHECK: reg %2:v {{.*}}at=1
; REMARK: coalesces: passed spillway-assign Assigned: {{.*}} 1 move can go
function coalesces
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v = MAKE | valu per-thread
  %1:v = MAKE | valu per-thread
  USE %0 | valu per-thread
  %2:v = COPY %1 | valu per-thread copy
  USE %2 | valu per-thread

; A tuple starts at an even register, and a single one fills the gap.
; CHECK-LABEL: function aligns
; CHECK: reg %0:v {{.*}}at=3
; CHECK: reg %1:v3/2 {{.*}}at=0
; CHECK: reg %2:v3/2 {{.*}}at=4
function aligns
  facts processor=gfx90a kernel wave-size=64
  reg %0:v
  reg %1:v3/2
  reg %2:v3/2
bb0:
  %0 = MAKE | valu per-thread
  %1 = MAKE | valu per-thread
  %2 = MAKE | valu per-thread
  USE %0, %1, %2 | valu per-thread

; What lives across a call gets a register that the callee preserves.
; CHECK-LABEL: function across_call
; CHECK: reg %0:v {{.*}}at=6
; CHECK: reg %1:v {{.*}}at=0
function across_call
  facts processor=gfx906 kernel wave-size=64 clobbered-vgprs=0:5
bb0:
  %0:v = MAKE | valu per-thread
  CALL | salu wall call
  %1:v = MAKE | valu per-thread
  USE %0, %1 | valu per-thread

; The callee preserves two of the eight registers, and three values cross the call.
; REMARK: no_place: missed spillway-assign NoPlace: {{.*}} needs 1 more VGPR than
function no_place
  facts processor=gfx906 kernel wave-size=64 clobbered-vgprs=0:5
bb0:
  %0:v, %1:v, %2:v = MAKE | valu per-thread
  CALL | salu wall call
  USE %0, %1, %2 | valu per-thread

; All eight registers are needed twice, and no order of placing the ranges gets there by itself.
; REMARK: evicts: passed spillway-assign Assigned: placed all vector values in 8 VGPRs
function evicts
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v = MAKE | valu per-thread
  %1:v = MAKE | valu per-thread
  %2:v2 = MAKE | valu per-thread
  %3:v2 = MAKE | valu per-thread
  %4:v2 = MAKE | valu per-thread
  USE %2 | valu per-thread
  USE %4 | valu per-thread
  %5:v3 = MAKE | valu per-thread
  USE %3 | valu per-thread
  %6:v2 = MAKE | valu per-thread
  USE %1 | valu per-thread
  USE %5 | valu per-thread
  %7:v3 = MAKE | valu per-thread
  %8:v = MAKE | valu per-thread
  %9:v = MAKE | valu per-thread
  USE %0, %6, %7, %8, %9 | valu per-thread
