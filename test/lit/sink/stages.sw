; Copies go first, then cheap instructions, then the rest, until the budget is met.
; DEFINE: %{sink} = spillway-pass "%s" -spillway-passes=sink --remarks -o "%t"
; DEFINE: %{expect} = FileCheck "%s" --implicit-check-not=Sunk --check-prefixes
; RUN: %{sink} -spillway-max-regs=7 2>&1 | %{expect}=ONE
; RUN: %{sink} -spillway-max-regs=6 2>&1 | %{expect}=COPIES
; RUN: %{sink} -spillway-max-regs=5 2>&1 | %{expect}=COPIES,CHEAP
; RUN: %{sink} -spillway-max-regs=4 2>&1 | %{expect}=COPIES,CHEAP,ALL

; Past the limit on copies, later stages have to do the work.
; RUN: %{sink} -spillway-max-regs=6 -spillway-sink-copy-limit=1 2>&1 | %{expect}=ONE,CHEAP
; RUN: %{sink} -spillway-max-regs=4 -spillway-sink-copy-limit=0 2>&1 | %{expect}=LIMIT,CHEAP,ALL

; LIMIT:  missed spillway-sink CopyLimit: left 2 VGPRs
; ONE:    k.cl:2:1: stages: passed spillway-sink Sunk: made 1 value of COPY
; COPIES: k.cl:2:1: stages: passed spillway-sink Sunk: made 2 values of COPY {{.*}} stage 1, frees 2 VGPRs, costs 18.00
; CHEAP:  k.cl:3:1: stages: passed spillway-sink Sunk: made 1 value of ADD {{.*}} stage 2, frees 1 VGPR, costs 9.00
; ALL:    k.cl:4:1: stages: passed spillway-sink Sunk: made 1 value of DIVIDE {{.*}} stage 3, frees 1 VGPR, costs 72.00
spillway-ir 1

function stages loc=k.cl:1:1
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:s = ARGUMENT | salu ordered
  %1:v = COPY %0 | valu repeatable copy loc=2:1
  %2:v = COPY %0 | valu repeatable copy loc=2:1
  %3:v = ADD %0 | valu repeatable loc=3:1
  %4:v = DIVIDE %0 | valu repeatable slots=8 loc=4:1
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %1, %2, %3, %4 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator
