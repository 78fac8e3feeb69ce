; Clones are kept only if they reach the next number of waves, which takes 96 VGPRs or fewer.
; RUN: spillway-pass %s -spillway-goal=occupancy | FileCheck %s
spillway-ir 1

; CHECK-LABEL: function reached
; CHECK-NOT: CONSTANT
; CHECK: DRAIN
; CHECK-NEXT: CONSTANT
function reached
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v16 = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %1:v32, %2:v32, %3:v16, %4:v4 = WIDE | valu ordered
  DRAIN %1, %2, %3, %4 | vmem store
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK-LABEL: function out_of_reach
; CHECK: CONSTANT
; CHECK-NEXT: bb1:
; CHECK-NOT: CONSTANT
function out_of_reach
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v16 = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %1:v32, %2:v32, %3:v32, %4:v4 = WIDE | valu ordered
  DRAIN %1, %2, %3, %4 | vmem store
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
