; On RDNA a matrix instruction holds the vector ALU, so no order can overlap the two.
; RUN: spillway-pass %s -o %t -spillway-trace --trial same 2>&1 | FileCheck %s
; CHECK: could be beaten by {{0\.9|1\.0}}
spillway-ir 2

function k
  facts processor=gfx1100 kernel wave-size=32 max-group-size=32
bb0: -> bb1
  %0:v, %1:v = MAKE | valu
bb1: freq=32 -> bb1, bb2
  %0 = MATRIX %0 | matrix slots=32
  %1 = WORK %1 | valu slots=32
  BRANCH | salu wall terminator target=bb1
bb2:
  STORE %0, %1 | vmem store
