; In each function, the peak would fall if the store or the overwrite went first.
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=4 2>&1 | FileCheck --implicit-check-not=warning %s
spillway-ir 1

; CHECK-LABEL: function read_only
; CHECK: bb1:
; CHECK-NEXT: STORE
; CHECK-NEXT: LOAD
; CHECK-NEXT: LOAD
function read_only
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
bb1:
  %0:v = LOAD0 | vmem load repeatable
  %1:v = LOAD1 | vmem load repeatable
  STORE %2 | vmem store writes=all
  USE %0, %1 | vmem store

; CHECK-LABEL: function other_memory
; CHECK: bb1:
; CHECK-NEXT: STORE
; CHECK-NEXT: LOAD
; CHECK-NEXT: LOAD
function other_memory
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
bb1:
  %0:v = LOAD0 | vmem load reads=0
  %1:v = LOAD1 | vmem load reads=0
  STORE %2 | vmem store writes=1
  USE %0, %1 | vmem store

; Each load stays ahead of a store that may alias it, not just the last.
; CHECK-LABEL: function every_load
; CHECK: bb1:
; CHECK-NEXT: LOAD
; CHECK-NEXT: LOAD
; CHECK-NEXT: STORE
function every_load
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
bb1:
  %0:v = LOAD0 | vmem load reads=0:1
  %1:v = LOAD1 | vmem load reads=0:1
  STORE %2 | vmem store writes=1
  USE %0, %1 | vmem store

; CHECK-LABEL: function every_reader
; CHECK: bb1:
; CHECK-NEXT: READ
; CHECK-NEXT: READ
; CHECK-NEXT: OVERWRITE
function every_reader
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
  %3:s = OLD | salu
bb1:
  %0:v = READ0 %3 | valu
  %1:v = READ1 %3 | valu
  %3 = OVERWRITE %2 | valu
  USE %0, %1, %3 | vmem store

; CHECK-LABEL: function other_lanes
; CHECK: bb1:
; CHECK-NEXT: OVERWRITE
; CHECK-NEXT: READ
; CHECK-NEXT: READ
function other_lanes
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
  %3:s2 = OLD | salu
bb1:
  %0:v = READ0 %3[0] | valu
  %1:v = READ1 %3[0] | valu
  %3[1] = OVERWRITE %2 | valu
  USE %0, %1, %3 | vmem store

; CHECK-LABEL: function stores
; CHECK: bb1:
; CHECK-NEXT: FIRST
; CHECK-NEXT: SECOND
function stores
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %2:v4 = WIDE | valu
bb1:
  %0:v = FIRST | vmem store
  SECOND %2 | vmem store
  USE %0 | vmem store
