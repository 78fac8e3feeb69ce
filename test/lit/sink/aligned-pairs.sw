; Aligned pairs go whole. The two cheap halves alone would leave holes that no pair fits.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=6 2>&1 | FileCheck --implicit-check-not=warning %s
spillway-ir 1

; CHECK-LABEL: function halves
; CHECK: bb1:
; CHECK: DRAIN
; CHECK: undef [[P:%[0-9]+]]{{(:v2/2)?}}[0] = LOW
; CHECK-NEXT: [[P]][1] = HIGH
; CHECK-NEXT: USE [[P]]
function halves
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  undef %0:v2/2[0] = LOW | valu repeatable slots=16
  %0[1] = HIGH | valu repeatable
  undef %1:v2/2[0] = LOW | valu repeatable slots=16
  %1[1] = HIGH | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4/2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  USE %1 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
