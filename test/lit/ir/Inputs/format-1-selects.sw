spillway-ir 1
function if_without_else
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %10:s2 = S_MOV_B64 | salu repeatable shape=0x1b3000000000001 origin=none
  BRANCH | salu wall terminator target=bb2 origin=5
bb1: -> bb2
  %10 = S_MOV_B64 | salu repeatable shape=0x1b2fefffffffe4e origin=none
bb2: -> bb3
  %9:v2 = WIDE | valu ordered origin=9
  DRAIN %9 | valu ordered origin=10
bb3:
  %2:v = V_CNDMASK_B32_e64 %0, %1, mask %10 | valu repeatable size=8 shape=0xde100100000001b4 origin=6
  USE %2 | vmem store origin=11
  %3:v = V_CNDMASK_B32_e64 %1, %0, mask %10 | valu repeatable size=8 shape=0xde100100000001b4 origin=7
  USE %3 | vmem store origin=12
  %4:v = V_CNDMASK_B32_e64 %0, %1, mask %10 | valu repeatable size=8 shape=0xde100100000001b4 origin=8
  USE %4 | vmem store origin=13
  USE %0, %1 | vmem store origin=14
