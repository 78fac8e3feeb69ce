; Two instructions issue as one only if their sources lie in different banks, of which there are four.
; The lowest free place would put both in bank 0.
; RUN: spillway-pass %s -spillway-passes=assign -spillway-max-regs=16 --remarks 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
spillway-ir 2

; CHECK: reg %0:v4 {{.*}}at=0
; CHECK: reg %1:v4 {{.*}}at=5
; REMARK: Assigned: {{.*}} and 1 pair of instructions can issue together
function pair
  facts processor=gfx1100 kernel wave-size=32
bb0:
  %0:v4, %1:v4 = MAKE | valu per-thread
  %2:v = FIRST %0[0] | valu per-thread dual-issue
  %3:v = SECOND %1[0] | valu per-thread dual-issue
  USE %0, %1, %2, %3 | valu per-thread
