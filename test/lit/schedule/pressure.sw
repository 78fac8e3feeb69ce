; Orders for a budget of two registers.
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=2 2>&1 | FileCheck --implicit-check-not=warning %s
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-max-regs=2 --remarks -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
; REMARK: k.cl:2:1: vectors: passed spillway-schedule Reordered: reordered a region of 6 instructions: peak VGPRs 6 -> 2, SGPRs 0 -> 0
; REMARK: no_better_order: missed spillway-schedule OverBudget: a region of 4 instructions needs 6 VGPRs, over the budget of 2
; REMARK: by_hand: missed spillway-schedule HandScheduled: a region of 7 instructions needs 6 VGPRs
spillway-ir 1

; CHECK-LABEL: function vectors
; CHECK: MAKE0
; CHECK-NEXT: USE0
; CHECK-NEXT: MAKE1
; CHECK-NEXT: USE1
; CHECK-NEXT: MAKE2
; CHECK-NEXT: USE2
function vectors
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE0 | valu loc=k.cl:2:1
  %1:v2 = MAKE1 | valu loc=k.cl:2:1
  %2:v2 = MAKE2 | valu loc=k.cl:2:1
  USE0 %0 | valu ordered
  USE1 %1 | valu ordered
  USE2 %2 | valu ordered

; CHECK-LABEL: function scalars
; CHECK: MAKE0
; CHECK-NEXT: USE0
; CHECK-NEXT: MAKE1
; CHECK-NEXT: USE1
; CHECK-NEXT: MAKE2
; CHECK-NEXT: USE2
function scalars
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:s2 = MAKE0 | salu
  %1:s2 = MAKE1 | salu
  %2:s2 = MAKE2 | salu
  USE0 %0 | valu ordered
  USE1 %1 | valu ordered
  USE2 %2 | valu ordered

; A source that is read three times holds its registers once.
; CHECK-LABEL: function repeated_source
; CHECK: INPUT
; CHECK-NEXT: CUBE
; CHECK-NEXT: OTHER
; CHECK-NEXT: USE
function repeated_source
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = INPUT | valu
  %1:v = OTHER | valu
  %2:v = CUBE %0, %0, %0 | valu
  USE %1, %2 | vmem store

; A region that stays over budget is not shuffled for nothing.
; CHECK-LABEL: function no_better_order
; CHECK: MAKE0
; CHECK-NEXT: MAKE1
; CHECK-NEXT: MAKE2
; CHECK-NEXT: USE
function no_better_order
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE0 | valu
  %1:v2 = MAKE1 | valu
  %2:v2 = MAKE2 | valu
  USE %0, %1, %2 | vmem store

; Nor does it get more registers to hide latency.
; CHECK-LABEL: function over_budget
; CHECK: LOAD0
; CHECK-NEXT: USE0
; CHECK-NEXT: LOAD1
; CHECK-NEXT: USE1
function over_budget
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v4 = LOAD0 | vmem load repeatable
  USE0 %0 | vmem store
  %1:v4 = LOAD1 | vmem load repeatable
  USE1 %1 | vmem store

; CHECK-LABEL: function wall
; CHECK: MAKE0
; CHECK-NEXT: MAKE1
; CHECK-NEXT: MAKE2
; CHECK-NEXT: WALL
; CHECK-NEXT: USE0
function wall
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE0 | valu
  %1:v2 = MAKE1 | valu
  %2:v2 = MAKE2 | valu
  WALL | salu wall
  USE0 %0 | valu ordered
  USE1 %1 | valu ordered
  USE2 %2 | valu ordered

; CHECK-LABEL: function by_hand
; CHECK: MAKE0
; CHECK-NEXT: MAKE1
; CHECK-NEXT: MAKE2
; CHECK-NEXT: SCHED
; CHECK-NEXT: USE0
function by_hand
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v2 = MAKE0 | valu
  %1:v2 = MAKE1 | valu
  %2:v2 = MAKE2 | valu
  SCHED_GROUP_BARRIER | hand-scheduled
  USE0 %0 | valu ordered
  USE1 %1 | valu ordered
  USE2 %2 | valu ordered

; Writes of scc that nobody reads do not hold each other up.
; CHECK-LABEL: function dead_flags
; CHECK: MAKE2
; CHECK-NEXT: USE2
; CHECK-NEXT: MAKE1
; CHECK-NEXT: USE1
function dead_flags
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $scc:n
bb0:
  %1:s2, $scc = MAKE1 | salu
  %2:s2, $scc = MAKE2 | salu
  USE2 %2 | salu ordered
  USE1 %1 | salu ordered
