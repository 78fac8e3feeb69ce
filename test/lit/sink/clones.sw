; What is made again, and how. WIDE fills the budget, so nothing should be live across it.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=4 2>&1 | FileCheck --implicit-check-not=warning %s
spillway-ir 1

; The original goes once nothing reads it, and two uses in a block share a clone.
; CHECK-LABEL: function constant
; CHECK-NOT: CONSTANT
; CHECK: DRAIN
; CHECK-NEXT: [[C:%[0-9]+]]{{(:v)?}} = CONSTANT
; CHECK-NEXT: FIRST [[C]]
; CHECK-NEXT: SECOND [[C]]
; CHECK-NOT: CONSTANT
function constant
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  FIRST %0 | vmem store
  SECOND %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; An original stays for its own readers.
; CHECK-LABEL: function still_read
; CHECK: [[OLD:%[0-9]+]]{{(:v)?}} = CONSTANT
; CHECK-NEXT: EARLY [[OLD]]
; CHECK: DRAIN
; CHECK-NEXT: [[NEW:%[0-9]+]]{{(:v)?}} = CONSTANT
; CHECK-NEXT: USE [[NEW]]
function still_read
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
  EARLY %0 | vmem store
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; A chain follows its last link, and all of it is deleted above.
; CHECK-LABEL: function chain
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: [[A:%[0-9]+]]{{(:v)?}} = ONE
; CHECK-NEXT: [[B:%[0-9]+]]{{(:v)?}} = TWO [[A]]
; CHECK-NEXT: [[C:%[0-9]+]]{{(:v)?}} = THREE [[B]]
; CHECK-NEXT: USE [[C]]
function chain
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = ONE | valu repeatable
  %1:v = TWO %0 | valu repeatable
  %2:v = THREE %1 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %2 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; A constant in two halves is made together, and the first half starts the register.
; CHECK-LABEL: function wide_constant
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: undef [[C:%[0-9]+]]{{(:v2)?}}[0] = LOW
; CHECK-NEXT: [[C]][1] = HIGH
; CHECK-NEXT: USE [[C]]
function wide_constant
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  undef %0:v2[0] = LOW | valu repeatable
  %0[1] = HIGH | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function several_results
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: [[A:%[0-9]+]]{{(:v)?}}, {{%[0-9]+}}{{(:s2)?}} = MAD
; CHECK-NEXT: USE [[A]]
function several_results
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v, %1:s2 = MAD | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function both_results_read
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK: SINCOS
; CHECK: USE
function both_results_read
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v, %1:v = SINCOS | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0, %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function vector_carry
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: undef [[SUM:%[0-9]+]]{{(:v2)?}}[0], [[CARRY:%[0-9]+]]{{(:s2)?}} = ADD_CO
; CHECK-NEXT: [[SUM]][1] = ADDC mask [[CARRY]]
; CHECK-NEXT: USE [[SUM]]
function vector_carry
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  undef %0:v2[0], %1:s2 = ADD_CO | valu repeatable
  %0[1] = ADDC mask %1 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; Both halves give way to the one offset that they are made from.
; CHECK-LABEL: function address
; CHECK: OFFSET
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: ADD_CO
; CHECK-NEXT: ADDC
; CHECK-NEXT: USE
function address
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $vcc:n2
bb0: -> bb1
  %2:v = OFFSET | valu ordered
  undef %0:v2[0], $vcc = ADD_CO %2 | valu repeatable
  %0[1] = ADDC mask $vcc | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function scalar_carry
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: undef [[SUM:%[0-9]+]]{{(:s2)?}}[0], $scc = ADD
; CHECK-NEXT: [[SUM]][1] = ADDC $scc
; CHECK-NEXT: USE [[SUM]]
function scalar_carry
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $scc:n
bb0: -> bb1
  undef %0:s2[0], $scc = ADD | salu repeatable
  %0[1] = ADDC $scc | salu repeatable
bb1: freq=10 -> bb1, bb2
  %9:s4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function constant_memory
; CHECK: bb0:
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: [[L:%[0-9]+]]{{(:v)?}} = LOAD
; CHECK-NEXT: USE [[L]]
function constant_memory
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = LOAD | vmem load repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; A source in a file with room is kept alive rather than made again.
; CHECK-LABEL: function other_file
; CHECK: [[S:%[0-9]+]]{{(:s)?}} = ARGUMENT
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-NEXT: SPLAT [[S]]
function other_file
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:s = ARGUMENT | salu ordered
  %1:v = SPLAT %0 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; One source stands in for three values.
; CHECK-LABEL: function shared_source
; CHECK: [[ID:%[0-9]+]]{{(:v)?}} = THREAD
; CHECK-NEXT: bb1:
; CHECK: DRAIN
; CHECK-DAG: = ONE [[ID]]
; CHECK-DAG: = TWO [[ID]]
; CHECK-DAG: = THREE [[ID]]
function shared_source
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = THREAD | valu ordered
  %1:v = ONE %0 | valu repeatable
  %2:v = TWO %0 | valu repeatable
  %3:v = THREE %0 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v3 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %1 | vmem store
  USE %2 | vmem store
  USE %3 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
