; The IR can be printed on either side of the pass.
; RUN: spillway-pass %s -spillway-max-regs=1 -spillway-print-before=schedule \
; RUN:   -spillway-print-after=schedule -o %t 2>&1 | FileCheck %s
; CHECK:      before schedule
; CHECK:      MAKE0
; CHECK-NEXT: MAKE1
; CHECK:      after schedule
; CHECK:      MAKE0
; CHECK-NEXT: USE0
; CHECK-NOT:  function
spillway-ir 1

function pairs
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = MAKE0 | valu
  %1:v = MAKE1 | valu
  USE0 %0 | vmem store
  USE1 %1 | vmem store
