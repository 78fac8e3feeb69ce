; Registers under the budget are spent on starting loads early, and no others.
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=4 | FileCheck --check-prefixes=CHECK,FOUR %s
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=2 | FileCheck --check-prefixes=CHECK,TWO %s
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=1 | FileCheck --check-prefixes=CHECK,ONE %s
spillway-ir 1

; CHECK-LABEL: function loads
; FOUR:      LOAD3
; FOUR-NEXT: USE0
; TWO:       LOAD1
; TWO-NEXT:  USE0
; TWO:       LOAD3
; ONE:       LOAD0
; ONE-NEXT:  USE0
; ONE-NEXT:  LOAD1
; ONE-NEXT:  USE1
function loads
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = LOAD0 | vmem load repeatable
  USE0 %0 | vmem store
  %1:v = LOAD1 | vmem load repeatable
  USE1 %1 | vmem store
  %2:v = LOAD2 | vmem load repeatable
  USE2 %2 | vmem store
  %3:v = LOAD3 | vmem load repeatable
  USE3 %3 | vmem store

; Neither the peak nor the cycles would fall, so the order stays.
; CHECK-LABEL: function nothing_to_gain
; CHECK: THIRD
; CHECK-NEXT: FIRST
; CHECK-NEXT: SECOND
; CHECK-NEXT: USE
function nothing_to_gain
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %2:v = THIRD | valu
  %0:s = FIRST | salu
  %1:s = SECOND | salu
  USE %0, %1, %2 | vmem store

; What a region before has loaded is still on its way, so other work goes first.
; CHECK-LABEL: function in_flight
; CHECK: OTHER
; CHECK: CONVERT
function in_flight
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = LOAD | vmem load
bb1:
  %0 = CONVERT %0 | valu
  OTHER | valu slots=16 latency=16
  USE %0 | vmem store

; WORK needs its source and its result at once, so it cannot fill the wait for LOAD1.
; CHECK-LABEL: function early_clobber
; TWO:      LOAD4
; TWO-NEXT: USE3
function early_clobber
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %5:v = MAKE | valu
  %6:v = LOAD1 | vmem load repeatable
  USE1 %6 | vmem store
  early-clobber %2:v = WORK %5 | valu
  USE2 %2 | vmem store
  %3:v = LOAD3 | vmem load repeatable
  USE3 %3 | vmem store
  %4:v = LOAD4 | vmem load repeatable
  USE4 %4 | vmem store
