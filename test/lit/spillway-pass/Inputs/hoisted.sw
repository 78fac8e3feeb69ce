spillway-ir 2
function hoisted loc=k.cl:1:1
  facts processor=gfx90a kernel wave-size=64
  reg $exec:n2 exec
  reg $scc:n
bb0: -> bb1
  %0:v = LOAD | vmem load
  %1:v = V_MOV | valu repeatable shape=0x1 loc=2:5
  %2:v = V_MOV | valu repeatable shape=0x2 loc=3:5
bb1: freq=32 -> bb1, bb2
  %0 = V_ADD %0, %1 | valu
  %0 = V_MUL %0, %2 | valu
  $scc = S_CMP | salu
  S_CBRANCH $scc | salu wall terminator target=bb1
bb2:
  STORE %0 | vmem store
