; RUN: spillway-pass %s -spillway-passes=combine -spillway-max-regs=99 --remarks 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=warning < %t
spillway-ir 2

; Both forms go, also in a chain and in another block than their source's.
; CHECK-LABEL: function chain
; CHECK: bb1:
; CHECK-NEXT: STORE %0, %0
; REMARK: chain: passed spillway-combine Propagated: removed 2 sums with 0
function chain
  facts processor=gfx942 kernel wave-size=64
bb0: -> bb1
  %0:v = LOAD | vmem load
bb1: -> bb1, bb2
  %1:v = V_ADD_U32_e32 %0 | valu repeatable imm=1:0
  %2:v = V_ADD_U32_e64 %1 | valu repeatable imm=1:0,3:0
  STORE %1, %2 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:

; CHECK-LABEL: function not_zero
; CHECK-COUNT-2: V_ADD_U32
function not_zero
  facts processor=gfx942 kernel wave-size=64
bb0:
  %0:v = LOAD | vmem load
  %1:v = V_ADD_U32_e32 %0 | valu repeatable imm=1:4
  %2:v = V_ADD_U32_e64 %0 | valu repeatable imm=1:0,3:1
  STORE %1, %2 | vmem store

; CHECK-LABEL: function source_changes
; CHECK: V_ADD_U32
; REMARK: source_changes: missed spillway-combine NotPropagated: {{.*}} merged with other values
function source_changes
  facts processor=gfx942 kernel wave-size=64
bb0:
  %0:v = LOAD | vmem load
  %1:v = V_ADD_U32_e32 %0 | valu repeatable imm=1:0
  %0 = LOAD | vmem load
  STORE %0, %1 | vmem store

; The reader sees the sum of the trip before.
; CHECK-LABEL: function read_a_trip_later
; CHECK: V_ADD_U32
; REMARK: read_a_trip_later: missed spillway-combine NotPropagated: {{.*}} merged with other values
function read_a_trip_later
  facts processor=gfx942 kernel wave-size=64
  reg %0:v
  reg %1:v
bb0: -> bb1
bb1: -> bb1, bb2
  %0 = LOAD | vmem load
  STORE %1 | vmem store
  %1 = V_ADD_U32_e32 %0 | valu repeatable imm=1:0
  BRANCH | salu wall terminator target=bb1
bb2:

; CHECK-LABEL: function read_across_threads
; CHECK: V_ADD_U32
; REMARK: read_across_threads: missed spillway-combine NotPropagated: {{.*}} depends on exec
function read_across_threads
  facts processor=gfx942 kernel wave-size=64
bb0:
  %0:v = LOAD | vmem load
  %1:v = V_ADD_U32_e32 %0 | valu repeatable imm=1:0
  %2:s = READLANE %1 | valu cross-thread
  STORE %2 | vmem store
