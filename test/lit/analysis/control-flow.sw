; Dominators and loops. Blocks are listed so that only back edges go up and each loop is in one piece.
; RUN: spillway-pass %s --analyses | FileCheck %s
spillway-ir 1

; CHECK-LABEL: function diamond:
; CHECK-NEXT: block 0: peak
; CHECK-DAG: block 1: idom 0 peak
; CHECK-DAG: block 2: idom 0 peak
; CHECK: block 3: idom 0 peak
; CHECK-NEXT: block 4: idom 3 peak
function diamond
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
bb1: -> bb3
bb2: -> bb3
bb3: -> bb4
bb4:

; CHECK-LABEL: function nest:
; CHECK: block 1: idom 0 loop 1 depth 1
; CHECK-NEXT: block 2: idom 1 loop 2 depth 2
; CHECK-NEXT: block 3: idom 2 loop 1 depth 1
; CHECK-NEXT: block 4: idom 3 loop 4 depth 1
; CHECK-NEXT: block 5: idom 4 peak
function nest
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
bb1: -> bb2
bb2: -> bb2, bb3
bb3: -> bb1, bb4
bb4: -> bb4, bb5
bb5:

; CHECK-LABEL: function two_back_edges:
; CHECK: block 1: idom 0 loop 1 depth 1
; CHECK-NEXT: block 2: idom 1 loop 1 depth 1
; CHECK-NEXT: block 3: idom 2 loop 1 depth 1
; CHECK-NEXT: block 4: idom 3 peak
function two_back_edges
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
bb1: -> bb2
bb2: -> bb1, bb3
bb3: -> bb1, bb4
bb4:

; CHECK-LABEL: function exit_laid_out_inside:
; CHECK: block 1: idom 0 loop 1 depth 1
; CHECK-NEXT: block 3: idom 1 loop 1 depth 1
; CHECK-NEXT: block 2: idom 1 peak
function exit_laid_out_inside
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
bb1: -> bb2, bb3
bb2:
bb3: -> bb1

; Liveness is exact even here.
; CHECK-LABEL: function irreducible: irregular
; CHECK-DAG: block 1: idom 0 {{.*}}live-in %0
; CHECK-DAG: block 2: idom 0 {{.*}}live-in %0
function irreducible
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = MAKE | valu
bb1: -> bb2
bb2: -> bb1
  USE %0 | vmem store

; CHECK-LABEL: function unreachable: irregular
; CHECK: block 1: peak
function unreachable
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
bb1:
