; A dead result within the wait for a load gives one register overlapping segments.
; RUN: spillway-pass %s -spillway-passes=assign -spillway-max-regs=4 --remarks -o %t 2>&1 | grep NoPlace
spillway-ir 2

function overlaps_itself
  facts processor=gfx906 kernel wave-size=64
  reg %0:v
  reg %1:v2
  reg %2:v3
  reg %3:v3
  reg %4:v
bb0:
  %4 = MAKE | valu per-thread
  %3 = LOAD | vmem load per-thread
  %0 = LOAD | vmem load per-thread
  %3[0:1] = MAKE | valu per-thread
  USE %4 | valu per-thread
  USE %3[2] | valu per-thread
