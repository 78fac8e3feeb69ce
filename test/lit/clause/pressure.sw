; Only the pressure at the clause counts. On gfx906, 24 VGPRs allow 10 waves and 64 allow 4.
;
; RUN: spillway-pass %s -spillway-passes=clause --remarks -o %t.sw 2> %t.remarks
; RUN: FileCheck %s --implicit-check-not=KILL < %t.sw
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; REMARK: cut a run of vector loads after {{[2-5]}}: its addresses would take VGPRs over the budget
; REMARK: cut a run of scalar loads after 1: its addresses would take SGPRs over the budget
spillway-ir 1

; CHECK-LABEL: function peak_elsewhere
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0, %1 |
function peak_elsewhere
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %4:v32 = WIDE | valu
  %5:v32 = WIDE | valu
  USE %4, %5 | valu
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function spills_elsewhere
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0, %1 |
function spills_elsewhere
  facts processor=gfx906 kernel xnack max-group-size=256 num-vgpr=24
bb0:
  %4:v32 = WIDE | valu
  %5:v32 = WIDE | valu
  USE %4, %5 | valu
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function vgprs_overflow_beside_scalar_loads
; CHECK: %2:s = LOAD
; CHECK-NEXT: KILL %0 |
function vgprs_overflow_beside_scalar_loads
  facts processor=gfx906 kernel xnack max-group-size=256 num-vgpr=24
bb0:
  %3:v32 = WIDE | valu
  %0:s2 = ADDRESS | salu
  %1:s = LOAD %0 | smem load
  %2:s = LOAD %0 | smem load
  USE %1, %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function sgprs_overflow_beside_vector_loads
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0, %1 |
function sgprs_overflow_beside_vector_loads
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %4:s32 = WIDE | salu
  %5:s32 = WIDE | salu
  %6:s32 = WIDE | salu
  %7:s32 = WIDE | salu
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load
  USE %2, %3, %4, %5, %6, %7 | valu
  S_ENDPGM | salu wall terminator

; The whole run would need 27 VGPRs.
; CHECK-LABEL: function cut_into_pieces
; CHECK: KILL %0, %1
; CHECK: %17:v = LOAD
; CHECK-NEXT: KILL {{.*}}%7, %8 |
function cut_into_pieces
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v2 = ADDRESS | valu
  %3:v2 = ADDRESS | valu
  %4:v2 = ADDRESS | valu
  %5:v2 = ADDRESS | valu
  %6:v2 = ADDRESS | valu
  %7:v2 = ADDRESS | valu
  %8:v2 = ADDRESS | valu
  %9:v = LOAD %0 | vmem load
  %10:v = LOAD %1 | vmem load
  %11:v = LOAD %2 | vmem load
  %12:v = LOAD %3 | vmem load
  %13:v = LOAD %4 | vmem load
  %14:v = LOAD %5 | vmem load
  %15:v = LOAD %6 | vmem load
  %16:v = LOAD %7 | vmem load
  %17:v = LOAD %8 | vmem load
  USE %9, %10, %11, %12, %13, %14, %15, %16, %17 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function sgprs_full
function sgprs_full
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %3:s32 = WIDE | salu
  %4:s32 = WIDE | salu
  %5:s32 = WIDE | salu
  %6:s32 = WIDE | salu
  %0:s2 = ADDRESS | salu
  %1:s = LOAD %0 | smem load
  %2:s = LOAD %0 | smem load
  USE %1, %2, %3, %4, %5, %6 | valu
  S_ENDPGM | salu wall terminator
