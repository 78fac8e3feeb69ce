; Making %1[1] again repeats the add that writes %1[0] too. The last store would then read a clone
; from across an opaque write of exec, which the checker cannot prove.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=3 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=spillway:

; CHECK: function carry_pair
; CHECK: S_ENDPGM
spillway-ir 1
function carry_pair
  facts processor=gfx906 kernel wave-size=64
  reg $exec:n2 exec
bb0: -> bb1
  undef %1:v2[0], %2:s2 = V_ADD_CO | valu repeatable
  %1[1] = V_ADDC mask %2 | valu repeatable
  %3:v = LOAD %1[0] | vmem load
  %4:v2 = LOAD %3 | vmem load
  STORE %4 | vmem store
bb1: -> bb2
  STORE %1[1] | vmem store
bb2:
  $exec = S_ANYTHING | salu wall
  STORE %1[0] | vmem store
  S_ENDPGM | salu wall terminator

; The same where the other word is one that a later step overwrites.
; CHECK: function overwritten_word
; CHECK: S_ENDPGM
function overwritten_word
  facts processor=gfx906 kernel wave-size=64
  reg $exec:n2 exec
bb0: -> bb1
  %1:v2 = V_PAIR | valu repeatable
  %1[0] = V_ADD %1[1] | valu repeatable
bb1: -> bb2
  %4:v4 = LOAD | vmem load
  STORE %4 | vmem store
bb2: -> bb3
  STORE %1[1] | vmem store
bb3:
  $exec = S_ANYTHING | salu wall
  STORE %1[0] | vmem store
  S_ENDPGM | salu wall terminator
