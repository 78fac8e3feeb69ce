; RUN: spillway-pass %s -spillway-passes=combine -spillway-max-regs=99 --remarks 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=warning < %t
spillway-ir 2

; CHECK-LABEL: function tuple
; CHECK: bb0:
; CHECK-NEXT: undef %0{{.*}}[0:1] = V_MOV_B64_PSEUDO
; CHECK-NEXT: %0[2:3] = V_MOV_B64_PSEUDO
; CHECK-NEXT: STORE
; REMARK: tuple: passed spillway-combine Paired: saved 2 moves
function tuple
  facts processor=gfx942 kernel wave-size=64
bb0:
  undef %0:v4/2[0] = V_MOV_B32_e32 | valu repeatable imm=1:0
  %0[1] = COPY %0[0] | valu repeatable copy
  %0[2] = COPY %0[0] | valu repeatable copy
  %0[3] = AV_MOV_B32_IMM_PSEUDO | valu repeatable imm=1:0
  STORE %0 | vmem store

; Words 1 and 2 are no pair, and word 3 is not 0.
; CHECK-LABEL: function no_pair
; CHECK-NOT: V_MOV_B64
function no_pair
  facts processor=gfx942 kernel wave-size=64
bb0:
  undef %0:v4/2[0] = LOAD | vmem load
  %0[1] = V_MOV_B32_e32 | valu repeatable imm=1:0
  %0[2] = V_MOV_B32_e32 | valu repeatable imm=1:0
  %0[3] = V_MOV_B32_e32 | valu repeatable imm=1:1
  STORE %0 | vmem store

; CHECK-LABEL: function not_aligned
; CHECK-NOT: V_MOV_B64
function not_aligned
  facts processor=gfx906 kernel wave-size=64
bb0:
  undef %0:v2[0] = V_MOV_B32_e32 | valu repeatable imm=1:0
  %0[1] = V_MOV_B32_e32 | valu repeatable imm=1:0
  STORE %0 | vmem store

; CHECK-LABEL: function first_is_read
; CHECK-NOT: V_MOV_B64
; REMARK: first_is_read: missed spillway-combine NotPaired
function first_is_read
  facts processor=gfx942 kernel wave-size=64
bb0:
  undef %0:v2/2[0] = V_MOV_B32_e32 | valu repeatable imm=1:0
  STORE %0[0] | vmem store
  %0[1] = V_MOV_B32_e32 | valu repeatable imm=1:0
  STORE %0 | vmem store
