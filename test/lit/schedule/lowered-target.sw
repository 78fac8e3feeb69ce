; When one region cannot meet the target, the others may use as many registers as it does.
; RUN: spillway-pass %s -spillway-passes=schedule -spillway-goal=occupancy | FileCheck %s
spillway-ir 1

; Eight waves have 64 VGPRs, which is no room for three loads.
; CHECK-LABEL: function all_regions_fit
; CHECK: LOAD0
; CHECK-NOT: LOAD2
; CHECK: USE0
function all_regions_fit
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %20:v32 = WIDE | valu
  DRAIN %20 | vmem store
  WALL | salu wall
  %0:v32 = LOAD0 | vmem load repeatable
  USE0 %0 | vmem store
  %1:v32 = LOAD1 | vmem load repeatable
  USE1 %1 | vmem store
  %2:v32 = LOAD2 | vmem load repeatable
  USE2 %2 | vmem store

; CHECK-LABEL: function one_region_does_not
; CHECK-DAG: LOAD0
; CHECK-DAG: LOAD1
; CHECK-DAG: LOAD2
; CHECK: USE0
function one_region_does_not
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %20:v32 = WIDE | valu
  %21:v32 = WIDE | valu
  %22:v32 = WIDE | valu
  %23:v32 = WIDE | valu
  DRAIN %20, %21, %22, %23 | vmem store
  WALL | salu wall
  %0:v32 = LOAD0 | vmem load repeatable
  USE0 %0 | vmem store
  %1:v32 = LOAD1 | vmem load repeatable
  USE1 %1 | vmem store
  %2:v32 = LOAD2 | vmem load repeatable
  USE2 %2 | vmem store
