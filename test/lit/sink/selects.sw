; Values that a uniform branch only chooses become selects, which are then made at their uses.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=4 2>&1 | FileCheck --implicit-check-not=warning %s
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=4 --remarks -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
; REMARK: if_without_else: passed spillway-sink Selected: turned 3 values that a uniform branch chooses into selects
spillway-ir 1

; CHECK-LABEL: function if_without_else
; CHECK-NOT: COPY
; CHECK: %[[MASK:[0-9]+]]:s2 = S_MOV_B64
; CHECK-NEXT: BRANCH
; CHECK-NEXT: bb1:
; CHECK-NEXT: %[[MASK]] = S_MOV_B64
; CHECK: DRAIN
; CHECK: V_CNDMASK_B32_e64 %0, %1, mask %[[MASK]]
; CHECK: V_CNDMASK_B32_e64 %1, %0, mask %[[MASK]]
function if_without_else
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %2:v = COPY %0 | valu copy repeatable
  %3:v = COPY %1 | valu copy repeatable
  %4:v = COPY %0 | valu copy repeatable
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %2 = COPY %1 | valu copy repeatable
  %3 = COPY %0 | valu copy repeatable
  %4 = COPY %1 | valu copy repeatable
bb2: -> bb3
  %9:v2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb3:
  USE %2 | vmem store
  USE %3 | vmem store
  USE %4 | vmem store
  USE %0, %1 | vmem store

; A select takes one word, and the mask of wave32 is one word too.
; CHECK-LABEL: function wide_with_else
; CHECK-NOT: COPY
; CHECK: :s = S_MOV_B32
; CHECK: DRAIN
; CHECK-DAG: V_CNDMASK_B32_e64 %0[0], %1[0]
; CHECK-DAG: V_CNDMASK_B32_e64 %0[1], %1[1]
function wide_with_else
  facts processor=gfx1100 kernel wave-size=32 max-group-size=256
bb0: -> bb1, bb2
  %0:v2 = LOAD | lds load
  %1:v2 = LOAD | lds load
  BRANCH | salu wall terminator target=bb2
bb1: -> bb3
  %2:v2 = COPY %0 | valu copy repeatable
  JUMP | salu wall terminator target=bb3
bb2: -> bb3
  %2 = COPY %1 | valu copy repeatable
bb3: -> bb4
  %9:v2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb4:
  USE %2 | vmem store
  USE %0, %1 | vmem store

; CHECK-LABEL: function sources_would_cost_more
; CHECK-NOT: V_CNDMASK
function sources_would_cost_more
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %2:v = COPY %0 | valu copy repeatable
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %2 = COPY %1 | valu copy repeatable
bb2:
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %2 | vmem store

; CHECK-LABEL: function source_is_overwritten
; CHECK-NOT: V_CNDMASK
function source_is_overwritten
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %2:v = COPY %0 | valu copy repeatable
  %0 = LOAD | lds load
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %2 = COPY %1 | valu copy repeatable
bb2: -> bb3
  %9:v2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb3:
  USE %2 | vmem store
  USE %0, %1 | vmem store

; CHECK-LABEL: function threads_take_both_sides
; CHECK-NOT: V_CNDMASK
function threads_take_both_sides
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $exec:n2 exec
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %2:v = COPY %0 | valu copy repeatable
  $exec = NARROW | salu wall terminator narrows-exec
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %2 = COPY %1 | valu copy repeatable
bb2: -> bb3
  $exec = RESTORE | salu wall restores-exec
  %9:v2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb3:
  USE %2 | vmem store
  USE %0, %1 | vmem store
