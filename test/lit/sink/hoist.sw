; The reverse move: a consumer goes up to its wide operands.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=5 2>&1 | FileCheck --implicit-check-not=warning %s
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=5 --remarks -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
; REMARK: k.cl:7:3: across_blocks: passed spillway-sink Hoisted: brought 1 REDUCE up to the operands: stage 2, frees 3 VGPRs, costs 0.50
spillway-ir 1

; CHECK-LABEL: function across_blocks
; CHECK: LOAD_A
; CHECK-NEXT: REDUCE
; CHECK: FIRST
; CHECK-NEXT: COMBINE
; CHECK: WIDE
; CHECK: bb1:
; CHECK-NEXT: USE
function across_blocks
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v4 = LOAD_A | lds load
  %1:v = FIRST | valu ordered
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  BRANCH | salu wall terminator target=bb2
bb1: freq=0.5 -> bb2
  %2:v = REDUCE %0 | valu repeatable loc=k.cl:7:3
  %3:v = COMBINE %1, %2 | valu repeatable
  USE %3 | vmem store
bb2:
  END | salu wall terminator

; CHECK-LABEL: function has_room
; CHECK: bb1:
; CHECK-NEXT: REDUCE
function has_room
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v4 = LOAD_A | lds load
  %1:v = FIRST | valu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  BRANCH | salu wall terminator target=bb2
bb1: freq=0.5 -> bb2
  %2:v = REDUCE %0 | valu repeatable loc=k.cl:7:3
  %3:v = COMBINE %1, %2 | valu repeatable
  USE %3 | vmem store
bb2:
  END | salu wall terminator

; CHECK-LABEL: function across_a_wall
; CHECK: LOAD
; CHECK-NEXT: REDUCE
; CHECK-NEXT: WALL
function across_a_wall
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v4 = LOAD | lds load
  WALL | salu wall
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  %1:v = REDUCE %0 | valu repeatable
  USE %1 | vmem store

; CHECK-LABEL: function operands_live_on
; CHECK: DRAIN
; CHECK-NEXT: REDUCE
function operands_live_on
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v4 = LOAD | lds load
  WALL | salu wall
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  %1:v = REDUCE %0 | valu repeatable
  USE %0, %1 | vmem store

; A matrix product goes up with the copy that fills its addend, but only where the same threads run.
; CHECK-LABEL: function product_behind_join
; CHECK: LOAD_A
; CHECK-NEXT: COPY
; CHECK-NEXT: PRODUCT
; CHECK: WIDE
function product_behind_join
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %4:s = ZERO | salu ordered
  %0:v4 = LOAD_A | lds load
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  BRANCH | salu wall terminator target=bb2
bb1: freq=0.5 -> bb2
bb2:
  %1:v = COPY %4 | valu repeatable copy
  %2:v = PRODUCT %0, %1 | matrix cross-thread
  USE %2 | vmem store

; CHECK-LABEL: function product_in_arm
; CHECK: bb1:
; CHECK-NEXT: PRODUCT
function product_in_arm
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v4 = LOAD_A | lds load
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  BRANCH | salu wall terminator target=bb2
bb1: freq=0.5 -> bb2
  %2:v = PRODUCT %0 | matrix cross-thread
  USE %2 | vmem store
bb2:
  END | salu wall terminator
