; RUN: spillway-pass %s -spillway-passes=assign -spillway-max-regs=3 --remarks 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=warning < %t
; One of those three is kept for the spills of SGPRs.
spillway-ir 2

; Two values are live at a time, but each of the three meets both others. A cut needs an instruction to stand at.
; CHECK-LABEL: function ring
; CHECK-COUNT-1: = COPY {{.*}}origin=none
; CHECK-NOT: COPY
; REMARK: ring: passed spillway-assign Split: split 1 live range that had no place, with 1 move
; REMARK: ring: passed spillway-assign Assigned: placed all vector values in 2 VGPRs
function ring
  facts processor=gfx906 kernel wave-size=64
  reg %0:v
  reg %1:v
  reg %2:v
bb0: -> bb1
  %0 = MAKE | valu per-thread
bb1: -> bb1, bb2
  %1 = MAKE | valu per-thread
  USE %0 | valu per-thread
  WORK | valu per-thread slots=100
  %2 = MAKE | valu per-thread
  USE %1 | valu per-thread
  WORK | valu per-thread slots=100
  %0 = MAKE | valu per-thread
  USE %2 | valu per-thread
  WORK | valu per-thread slots=100
  BRANCH | salu wall terminator target=bb1
bb2:

; A move would leave behind what inactive threads hold.
; CHECK-LABEL: function across_threads
; CHECK-NOT: COPY
; REMARK: across_threads: missed spillway-assign NoPlace
function across_threads
  facts processor=gfx906 kernel wave-size=64
  reg %0:v
  reg %1:v
  reg %2:v
bb0: -> bb1
  %0 = MAKE | valu per-thread
bb1: -> bb1, bb2
  %1 = MAKE | valu per-thread
  USE %0 | valu cross-thread
  WORK | valu per-thread slots=100
  %2 = MAKE | valu per-thread
  USE %1 | valu cross-thread
  WORK | valu per-thread slots=100
  %0 = MAKE | valu per-thread
  USE %2 | valu cross-thread
  WORK | valu per-thread slots=100
  BRANCH | salu wall terminator target=bb1
bb2:
