spillway-ir 1
function if_without_else
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = LOAD | lds load
  %1:v = LOAD | lds load
  %2:v = COPY %0 | valu repeatable copy
  %3:v = COPY %1 | valu repeatable copy
  %4:v = COPY %0 | valu repeatable copy
  BRANCH | salu wall terminator target=bb2
bb1: -> bb2
  %2 = COPY %1 | valu repeatable copy
  %3 = COPY %0 | valu repeatable copy
  %4 = COPY %1 | valu repeatable copy
bb2: -> bb3
  %9:v2 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb3:
  USE %2 | vmem store
  USE %3 | vmem store
  USE %4 | vmem store
  USE %0, %1 | vmem store
