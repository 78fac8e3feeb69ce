; Seven registers leave five for values, and two for reloads in flight.
; RUN: spillway-pass %s -spillway-passes=spill -spillway-max-regs=7 -spillway-force-spills --remarks \
; RUN:   2> %t.remarks | FileCheck %s --implicit-check-not=SPILL --implicit-check-not=RELOAD
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=warning < %t.remarks
spillway-ir 2

; The value whose next use is farthest waits in memory, and comes back in a register of its own.
; CHECK-LABEL: function farthest
; CHECK:      [[FAR:%[0-9]+]]{{.*}} = FAR
; CHECK-NEXT: [[SLOT:%[0-9]+]]{{.*}} = SPILL [[FAR]]
; CHECK:      USE_NEAR
; CHECK-NOT:  [[FAR]]
; CHECK:      [[BACK:%[0-9]+]]{{.*}} = RELOAD [[SLOT]]
; CHECK-NEXT: USE_FAR [[BACK]]
; REMARK: farthest: passed spillway-spill Spilled: {{.*}} stores 4 words and reloads 4
function farthest
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v4 = FAR | valu per-thread
  %1:v4 = NEAR | valu per-thread
  %2:v = FIRST | valu per-thread
  USE_FIRST %2 | valu per-thread
  USE_NEAR %1 | valu per-thread
  USE_FAR %0 | valu per-thread

; What only passes through a loop goes, and not what the loop reads.
; CHECK-LABEL: function around_loop
; CHECK:      = IDLE
; CHECK-NEXT: SPILL
; CHECK:      bb2:
; CHECK-NEXT: RELOAD
function around_loop
  facts processor=gfx906 kernel wave-size=64
bb0: -> bb1
  %1:v4 = IDLE | valu per-thread
  %0:v4 = BUSY | valu per-thread
bb1: freq=100 -> bb1, bb2
  %2:v = MAKE | valu per-thread
  USE %2 | valu per-thread
  USE %0 | valu per-thread
  BRANCH | salu wall terminator target=bb1
bb2:
  USE %1 | valu per-thread

; Each definition is stored under its own exec, so that the threads' values merge in the slot.
; CHECK-LABEL: function merges
; CHECK:      = ALL
; CHECK-NEXT: [[SLOT:%[0-9]+]]{{.*}} = SPILL
; CHECK:      = SOME
; CHECK-NEXT: [[SLOT]] = SPILL
; CHECK:      RESTORE
; CHECK:      RELOAD [[SLOT]]
function merges
  facts processor=gfx906 kernel wave-size=64
  reg $exec:n2 exec
bb0: -> bb1, bb2
  %0:v4 = ALL | valu per-thread
  $exec = NARROW $exec | salu wall terminator narrows-exec
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %0 = SOME | valu per-thread
bb2:
  $exec = RESTORE $exec | salu wall restores-exec
  %1:v4 = OTHER | valu per-thread
  USE %1 | valu per-thread
  USE %0 | valu per-thread

; Lives that do not overlap share a slot.
; CHECK-LABEL: function shared_slot
; CHECK: [[SLOT:%[0-9]+]]{{.*}} = SPILL
; CHECK: RELOAD [[SLOT]]
; CHECK: [[SLOT]] = SPILL
; CHECK: RELOAD [[SLOT]]
function shared_slot
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v4 = MAKE | valu per-thread
  %1:v4 = MAKE | valu per-thread
  USE %1 | valu per-thread
  USE %0 | valu per-thread
  %2:v4 = MAKE | valu per-thread
  %3:v4 = MAKE | valu per-thread
  USE %3 | valu per-thread
  USE %2 | valu per-thread

; Spill code would lose the values of inactive threads.
; CHECK-LABEL: function cross_thread
; REMARK: cross_thread: missed spillway-spill Pinned
function cross_thread
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v4 = MAKE | valu per-thread
  %1:v4 = MAKE | valu per-thread
  USE %1 | valu per-thread
  SHUFFLE %0 | valu per-thread cross-thread

; Neighbours that are read one after the other come back in one access.
; CHECK-LABEL: function neighbours
; CHECK:      SPILL
; CHECK:      RELOAD {{.*}} slots=4
; CHECK-NEXT: USE_LOW
function neighbours
  facts processor=gfx906 kernel wave-size=64
bb0:
  %0:v4 = FAR | valu per-thread
  %1:v4 = NEAR | valu per-thread
  %2:v = FIRST | valu per-thread
  %3:v = SECOND %1, %2 | valu per-thread
  USE_NEAR %3 | valu per-thread
  USE_LOW %0[0] | valu per-thread
  USE_HIGH %0[1], %0[2:3] | valu per-thread
