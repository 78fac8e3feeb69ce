; Only as much is moved as the budget asks for, and the cheapest first.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=5 2>&1 | FileCheck --implicit-check-not=warning %s
spillway-ir 1

; CHECK-LABEL: function cheaper_instruction
; CHECK: bb0:
; CHECK-NEXT: SLOW
; CHECK-NEXT: bb1:
; CHECK-NOT: SLOW
; CHECK: QUICK
; CHECK-NOT: SLOW
function cheaper_instruction
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = QUICK | valu repeatable
  %1:v = SLOW | valu repeatable slots=16
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0, %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; The slow one is cheaper here, because its clone runs once.
; CHECK-LABEL: function colder_block
; CHECK: bb0:
; CHECK-NEXT: QUICK
; CHECK-NEXT: bb1:
; CHECK: bb2:
; CHECK-NEXT: SLOW
function colder_block
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = QUICK | valu repeatable
  %1:v = SLOW | valu repeatable slots=2
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  USE %1 | vmem store
  END | salu wall terminator

; Two registers for the price of one.
; CHECK-LABEL: function frees_more
; CHECK: bb0:
; CHECK-NEXT: SINGLE
; CHECK-NEXT: bb1:
; CHECK-NOT: SINGLE
; CHECK: DOUBLE
function frees_more
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v2 = DOUBLE | valu repeatable
  %1:v = SINGLE | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0, %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function has_room
; CHECK: CONSTANT
; CHECK-NEXT: bb1:
; CHECK-NOT: CONSTANT
function has_room
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function sources_hold_as_much
; CHECK: SUM
; CHECK-NEXT: bb1:
; CHECK-NOT: SUM
function sources_hold_as_much
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v2 = INPUT | valu ordered
  %1:v2 = SUM %0 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function peak_is_elsewhere
; CHECK: DRAIN
; CHECK-NEXT: CONSTANT
; CHECK-NEXT: bb1:
; CHECK-NOT: CONSTANT
function peak_is_elsewhere
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %8:v8 = WIDE | valu ordered
  DRAIN %8 | valu ordered
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
