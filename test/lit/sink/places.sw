; Where clones go.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=4 2>&1 | FileCheck --implicit-check-not=warning %s
spillway-ir 1

; The peak is in the outer loop, so the inner one gets no clone.
; CHECK-LABEL: function outer_level
; CHECK-NOT: CONSTANT
; CHECK: DRAIN
; CHECK-NEXT: CONSTANT
; CHECK-NEXT: bb2:
; CHECK-NOT: CONSTANT
function outer_level
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb2: freq=100 -> bb2, bb3
  WAIT | salu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb2
bb3: freq=10 -> bb1, bb4
  BRANCH | salu wall terminator target=bb1
bb4:
  END | salu wall terminator

; CHECK-LABEL: function inner_level
; CHECK-NOT: CONSTANT
; CHECK: bb2:
; CHECK: DRAIN
; CHECK-NEXT: CONSTANT
; CHECK-NEXT: USE
function inner_level
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb2
  WAIT | salu ordered
  WAIT | salu ordered
  WAIT | salu ordered
bb2: freq=100 -> bb2, bb3
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb2
bb3: freq=10 -> bb1, bb4
  BRANCH | salu wall terminator target=bb1
bb4:
  END | salu wall terminator

; Each arm that reads the value gets one clone, and the other gets none.
; CHECK-LABEL: function switch_arms
; CHECK-NOT: CONSTANT
; CHECK: bb2:
; CHECK-NEXT: [[A:%[0-9]+]]{{(:v)?}} = CONSTANT
; CHECK-NEXT: USE [[A]]
; CHECK-NEXT: USE [[A]]
; CHECK-NEXT: bb3:
; CHECK-NEXT: [[B:%[0-9]+]]{{(:v)?}} = CONSTANT
; CHECK-NEXT: USE [[B]]
; CHECK-NOT: CONSTANT
function switch_arms
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=9 -> bb2, bb3, bb4
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  SWITCH | salu wall terminator
bb2: freq=3 -> bb5
  USE %0 | vmem store
  USE %0 | vmem store
bb3: freq=3 -> bb5
  USE %0 | vmem store
bb4: freq=3 -> bb5
  OTHER | vmem store
bb5: freq=9 -> bb1, bb6
  BRANCH | salu wall terminator target=bb1
bb6:
  END | salu wall terminator

; CHECK-LABEL: function crosses_a_loop
; CHECK-NOT: CONSTANT
; CHECK: bb2:
; CHECK-NEXT: CONSTANT
; CHECK-NEXT: USE
function crosses_a_loop
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  OTHER | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  USE %0 | vmem store
  END | salu wall terminator

; CHECK-LABEL: function crosses_a_peak
; CHECK: CONSTANT
; CHECK-NEXT: EARLY
; CHECK: DRAIN
; CHECK: CONSTANT
; CHECK-NEXT: USE
function crosses_a_peak
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = CONSTANT | valu repeatable
  EARLY %0 | vmem store
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  USE %0 | vmem store

; CHECK-LABEL: function behind_the_prologue
; CHECK-NOT: CONSTANT
; CHECK: RESTORE
; CHECK-NEXT: CONSTANT
; CHECK-NEXT: USE
function behind_the_prologue
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $exec:n2 exec
bb0: -> bb1, bb2
  %0:v = CONSTANT | valu repeatable
  $exec = NARROW $exec | salu wall terminator narrows-exec
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb2:
  $exec = RESTORE $exec | salu wall restores-exec
  USE %0 | vmem store

; A clone that overwrites scc finds the nearest place where it is free.
; CHECK-LABEL: function ahead_of_the_compare
; CHECK-NOT: SHIFT
; CHECK: DRAIN
; CHECK-NEXT: SHIFT
; CHECK-NEXT: COMPARE
; CHECK-NEXT: SELECT
function ahead_of_the_compare
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $scc:n
bb0: -> bb1
  %0:s, $scc = SHIFT | salu repeatable
bb1: freq=10 -> bb1, bb2
  %9:s4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  $scc = COMPARE | salu
  SELECT %0, $scc | salu ordered
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
