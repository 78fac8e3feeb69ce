; Estimates on both sides of a reach of 256 bytes. An offset counts from the next instruction.
;
; RUN: spillway-pass %s -spillway-passes=long-branch --remarks -o %t.sw 2> %t.remarks
; RUN: FileCheck %s --implicit-check-not=jump-pair < %t.sw
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; REMARK: secured no SGPR pair: the longest branch goes an estimated 256 bytes and stays within its reach of 256
; REMARK: secured an SGPR pair at the branch from block 0 to block 2, which goes an estimated 260 bytes and reaches 256
;
; A pair that is there already stays the only one.
; RUN: spillway-pass %t.sw -spillway-passes=long-branch | diff - %t.sw
;
; RUN: spillway-pass %s -spillway-long-branch-factor=0 | not grep jump-pair
; RUN: spillway-pass %s -spillway-passes=sink,schedule,clause | not grep jump-pair
; RUN: spillway-pass %s -spillway-only=forward_inside -spillway-long-branch-factor=1.02 | grep jump-pair | count 1
; RUN: spillway-pass %s -spillway-only=forward_outside -spillway-long-branch-factor=0.98 | not grep jump-pair
spillway-ir 1

; CHECK-LABEL: function forward_inside
function forward_inside
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=252
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function forward_outside
; CHECK: bb0: jump-pair=%{{[0-9]+}}:s2
function forward_outside
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=256
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function backward_inside
function backward_inside
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1
bb1: -> bb1, bb2
  CODE | salu size=252
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb1
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function backward_outside
; CHECK: bb1: jump-pair=%{{[0-9]+}}:s2
function backward_outside
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1
bb1: -> bb1, bb2
  CODE | salu size=256
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb1
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function unconditional
; CHECK: bb0: jump-pair=%{{[0-9]+}}:s2
function unconditional
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb2
  S_BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=256
bb2:
  S_ENDPGM | salu wall terminator

; The distance counts, and not how far into the function the target is.
; CHECK-LABEL: function late_and_short
function late_and_short
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  CODE | salu size=4000
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=8
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function meta_instructions
function meta_instructions
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=252
  %0:v16 = IMPLICIT_DEF
  KILL %0 | keep-alive
bb2:
  S_ENDPGM | salu wall terminator

; A copy has no size yet, but becomes a move for each word.
; CHECK-LABEL: function copy
; CHECK: bb0: jump-pair=%{{[0-9]+}}:s2
function copy
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  CODE | salu size=240
  %0:v4 = IMPLICIT_DEF
  %1:v4 = COPY %0 | copy
  KILL %1 | keep-alive
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function with_room
function with_room
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  %0:v32 = DEFINE | valu
  USE %0 | valu
  CODE | salu size=200
bb2:
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function with_spills_to_come
; CHECK: bb0: jump-pair=%{{[0-9]+}}:s2
function with_spills_to_come
  facts processor=gfx900 kernel branch-reach=256 num-vgpr=24
  reg $scc:n
bb0: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb2
bb1: -> bb2
  %0:v32 = DEFINE | valu
  USE %0 | valu
  CODE | salu size=200
bb2:
  S_ENDPGM | salu wall terminator

; A short branch takes no register, even in a function that has a far one.
; CHECK-LABEL: function far_and_near
; CHECK: bb0: jump-pair=%{{[0-9]+}}:s2
function far_and_near
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb3
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb3
bb1: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb1
bb2: -> bb3
  CODE | salu size=1000
bb3:
  S_ENDPGM | salu wall terminator

; But block placement may stretch it, so it gets a pair if it could not count on finding one.
; CHECK-LABEL: function far_and_crowded
; CHECK: bb0: jump-pair=
; CHECK: bb1: jump-pair=
function far_and_crowded
  facts processor=gfx900 kernel branch-reach=256
  reg $scc:n
bb0: -> bb1, bb3
  %0:s32, %1:s32 = DEFINE | salu
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb3
bb1: -> bb1, bb2
  S_CBRANCH_SCC1 $scc | salu wall terminator target=bb1
bb2: -> bb3
  CODE %0, %1 | salu size=1000
bb3:
  S_ENDPGM | salu wall terminator
