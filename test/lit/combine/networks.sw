; RUN: spillway-pass %s -spillway-passes=combine -spillway-max-regs=99 2>&1 | FileCheck --implicit-check-not=warning %s
; RUN: spillway-pass %s -spillway-passes=combine -spillway-max-regs=99 --remarks -o %t 2>&1 | FileCheck --check-prefix=REMARK %s
; REMARK: choose: passed spillway-combine Combined: saved 3 bitwise instructions, 75% of the vector ALU's work
; REMARK: seldom: missed spillway-combine SavesLittle: left 1 bitwise instruction that could go
spillway-ir 1

; CHECK-LABEL: function choose
; CHECK: LOAD
; CHECK-NEXT: V_BFI_B32_e64 %0, %1, %2
; CHECK-NEXT: STORE
function choose
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_AND_B32_e64 %0, %1 | valu repeatable
  %4:v = V_NOT_B32_e64 %0 | valu repeatable
  %5:v = V_AND_B32_e64 %4, %2 | valu repeatable
  %6:v = V_XOR_B32_e64 %3, %5 | valu repeatable
  STORE %6 | vmem store

; The first result is stored too, so it stays and serves as a source.
; CHECK-LABEL: function majority
; CHECK: [[DIFFER:%[0-9]+]]:v = V_XOR_B32_e64 %0, %1
; CHECK-NEXT: V_BFI_B32_e64 [[DIFFER]], %2, %{{[01]}}
; CHECK-NEXT: STORE
function majority
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_XOR_B32_e64 %0, %1 | valu repeatable
  %4:v = V_AND_B32_e64 %3, %2 | valu repeatable
  %5:v = V_AND_B32_e64 %0, %1 | valu repeatable
  %6:v = V_XOR_B32_e64 %4, %5 | valu repeatable
  STORE %3, %6 | vmem store

; CHECK-LABEL: function parity_on_rdna
; CHECK: V_XOR3_B32_e64
function parity_on_rdna
  facts processor=gfx1100 kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_XOR_B32_e64 %0, %1 | valu repeatable
  %4:v = V_XOR_B32_e64 %3, %2 | valu repeatable
  STORE %4 | vmem store

; CHECK-LABEL: function parity_on_gfx9
; CHECK-COUNT-2: V_XOR_B32_e64
function parity_on_gfx9
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_XOR_B32_e64 %0, %1 | valu repeatable
  %4:v = V_XOR_B32_e64 %3, %2 | valu repeatable
  STORE %4 | vmem store

; CHECK-LABEL: function source_overwritten
; CHECK-COUNT-2: V_OR_B32_e64
function source_overwritten
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_OR_B32_e64 %0, %1 | valu repeatable
  %0 = LOAD | vmem load
  %4:v = V_OR_B32_e64 %3, %2 | valu repeatable
  STORE %0, %4 | vmem store

; CHECK-LABEL: function two_scalars
; CHECK-COUNT-2: V_OR_B32_e64
function two_scalars
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %5:s, %6:s = ARGUMENTS | smem load
  %3:v = V_OR_B32_e64 %5, %1 | valu repeatable
  %4:v = V_OR_B32_e64 %6, %3 | valu repeatable
  STORE %4 | vmem store

; CHECK-LABEL: function across_a_wall
; CHECK-COUNT-2: V_OR_B32_e64
function across_a_wall
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_OR_B32_e64 %0, %1 | valu repeatable
  WALL | salu wall
  %4:v = V_OR_B32_e64 %3, %2 | valu repeatable
  STORE %4 | vmem store

; CHECK-LABEL: function feeder_lives_on
; CHECK-COUNT-2: V_OR_B32_e64
function feeder_lives_on
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_OR_B32_e64 %0, %1 | valu repeatable
  %4:v = V_OR_B32_e64 %3, %2 | valu repeatable
bb1:
  STORE %3, %4 | vmem store

; CHECK-LABEL: function same_operation
; CHECK: V_NOT_B32_e64
function same_operation
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_NOT_B32_e64 %0 | valu repeatable
  %4:v = V_BFI_B32_e64 %3, %1, %2 | valu repeatable
  STORE %4 | vmem store

; CHECK-LABEL: function seldom
; CHECK-COUNT-2: V_OR_B32_e64
function seldom
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v, %1:v, %2:v = LOAD | vmem load
  %3:v = V_OR_B32_e64 %0, %1 | valu repeatable
  %4:v = V_OR_B32_e64 %3, %2 | valu repeatable
bb1: freq=1000 -> bb1, bb2
  WORK %4 | valu ordered
  BRANCH | salu wall terminator target=bb1
bb2:

; The second majority needs no difference of its own: the first has made one of two of its inputs.
; CHECK-LABEL: function two_rounds
; CHECK:     [[DIFFER:%[0-9]+]]:v = V_XOR_B32_e64 %1, %2
; CHECK-NOT: V_XOR
; CHECK:     V_BFI_B32_e64 [[DIFFER]], %3,
; CHECK-NEXT: V_BFI_B32_e64 [[DIFFER]], %0,
; CHECK-NEXT: STORE
function two_rounds
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v, %1:v, %2:v, %3:v = LOAD | vmem load
  %4:v = V_XOR_B32_e64 %1, %2 | valu repeatable
  %5:v = V_AND_B32_e64 %1, %2 | valu repeatable
  %6:v = V_AND_OR_B32_e64 %4, %3, %5 | valu repeatable
  %7:v = V_XOR_B32_e64 %0, %1 | valu repeatable
  %8:v = V_AND_B32_e64 %0, %1 | valu repeatable
  %9:v = V_AND_OR_B32_e64 %7, %2, %8 | valu repeatable
  STORE %6, %9 | vmem store
