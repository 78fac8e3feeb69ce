; The cycle model. On this processor an instruction issues in 4 cycles, and a load takes 320.
; "Alone" is one wave on an empty SIMD, and "shared" is each wave's part when all of them run.
; RUN: spillway-pass %s --analyses | FileCheck %s
spillway-ir 1

; Other waves cannot hide work.
; CHECK-LABEL: function arithmetic:
; CHECK: waves 8 of 1 to 8 (8 by LLVM's count), modelled cycles 8 alone and 8 shared
function arithmetic
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  ONE | valu
  TWO | valu
  NO_CODE

; CHECK-LABEL: function slow_instruction:
; CHECK: modelled cycles 16 alone and 16 shared
function slow_instruction
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  DIVIDE | valu slots=4

; Where nothing tells the trips, each level counts eight times.
; CHECK-LABEL: function loops:
; CHECK: modelled cycles 288 alone
function loops
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
bb1: -> bb2
  OUTER | valu
bb2: -> bb2, bb3
  INNER | valu
bb3: -> bb1, bb4
bb4:

; CHECK-LABEL: function serial_loads:
; CHECK: waves 8 of 1 to 8 (8 by LLVM's count), modelled cycles 656 alone and {{[0-9]+}} shared
function serial_loads
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = LOAD | vmem load
  USE %0 | valu
  %1:v = LOAD | vmem load
  USE %1 | valu

; CHECK-LABEL: function overlapped_loads:
; CHECK: modelled cycles {{3[3-5][0-9]}} alone
function overlapped_loads
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = LOAD | vmem load
  %1:v = LOAD | vmem load
  USE %0 | valu
  USE %1 | valu

; Nothing hides the wait.
; CHECK-LABEL: function one_wave:
; CHECK: waves 1 of 1 to 1 (1 by LLVM's count), modelled cycles 328 alone and 328 shared
function one_wave
  facts processor=gfx90a kernel wave-size=64 max-group-size=64 min-waves=1 max-waves=1
bb0:
  %0:v = LOAD | vmem load
  USE %0 | valu

; CHECK-LABEL: function eight_waves:
; CHECK: waves 8 of 1 to 8 (8 by LLVM's count), modelled cycles 328 alone and {{4[0-9]}} shared
function eight_waves
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v = LOAD | vmem load
  USE %0 | valu

; CHECK-LABEL: function registers_limit_waves:
; CHECK: waves 5 of 1 to 8
function registers_limit_waves
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0:
  %0:v32, %1:v32, %2:v = MAKE | valu
  %3:v16 = MORE | valu
  USE %0, %1, %2, %3 | valu
