; Liveness, lane by lane. A mask follows a register of which only a part is live.
; RUN: spillway-pass %s --analyses | FileCheck --match-full-lines %s
spillway-ir 1

; CHECK-LABEL: function one_word:
; CHECK: block 1: {{.*}}live-in %0:0x30
function one_word
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v4 = MAKE | valu
bb1:
  USE %0[2] | vmem store

; CHECK-LABEL: function half_a_word:
; CHECK: block 1: {{.*}}live-in %0:0x2
function half_a_word
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = MAKE | valu
bb1:
  USE %0[0x2] | vmem store

; CHECK-LABEL: function partial_def:
; CHECK: block 1: {{.*}}live-in %0:0xc
function partial_def
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v2 = MAKE | valu
bb1:
  %0[0] = LOW | valu
  USE %0 | vmem store

; A lane that nothing writes is not live, although the use names it.
; CHECK-LABEL: function never_defined:
; CHECK: block 0: {{.*}}live-in
; CHECK-NEXT: block 1: {{.*}}live-in %0:0x3
function never_defined
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  undef %0:v2[0] = LOW | valu
bb1:
  USE %0 | vmem store

; CHECK-LABEL: function undef_use:
; CHECK: block 1: {{.*}}live-in
function undef_use
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = MAKE | valu
bb1:
  USE undef %0 | vmem store

; CHECK-LABEL: function around_a_loop:
; CHECK: block 1: {{.*}}live-in %0
; CHECK-NEXT: block 2: {{.*}}live-in %0
; CHECK-NEXT: block 3: {{.*}}live-in
function around_a_loop
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = MAKE | valu
bb1: -> bb2
  USE %0 | vmem store
bb2: -> bb1, bb3
bb3:

; CHECK-LABEL: function one_arm:
; CHECK-DAG: block 1: {{.*}}live-in %0
; CHECK-DAG: block 2: {{.*}}live-in
function one_arm
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = MAKE | valu
bb1:
  USE %0 | vmem store
bb2:

; Reserved registers are not tracked.
; CHECK-LABEL: function physical:
; CHECK: block 1: {{.*}}live-in $scc
function physical
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $scc:n
  reg $m0:n reserved
bb0: -> bb1
  $scc, $m0 = SET | salu
bb1:
  USE $scc, $m0 | salu
