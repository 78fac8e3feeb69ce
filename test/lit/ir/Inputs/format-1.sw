spillway-ir 1
function every_field loc=every.cl:3:1
  facts processor=gfx90a kernel xnack cu-mode dynamic-lds wave-size=64 min-group-size=1 max-group-size=256 min-waves=2 max-waves=8 num-vgpr=48 lds-bytes=1024 sgprs=100 vgprs=255 agprs=254 callee-vgprs=12 branch-reach=131072 max-clause=15
  reg $exec:n2 exec
  reg $scc:n
  reg $sgpr32:s reserved
  reg $"odd unit":v{0x1}
  reg %1:v4/2 name=total
  reg %3:v name="total\22\0A\FF" like=%2
  reg %40:a16
bb0: -> bb2, bb1
  %0:s2, $scc = S_ADD_U64 $sgpr32, undef %5:s8[4:7] | salu repeatable shape=0xfedcba9876543210 loc=4:9
  undef %1[0] = V_MOV_B32 | valu repeatable size=8 loc="other file.h":70:0
  %1[1:3] = GLOBAL_LOAD_DWORDX3 %0 | vmem load loc=?:0:0
  %2:v = COPY %1[0x4] | per-thread repeatable copy
  early-clobber %3 = V_CNDMASK %2, $"odd unit", mask %0, def %6:s2/1 | valu latency=5 slots=4
  %7:s = V_READLANE %3 | valu not-per-thread cross-thread whole-wave
  %8:a32 = V_MFMA %1, tied %8 | matrix
  %9:s = S_LOAD %0 | smem repeatable load
  DS_ADD %2, %3 | lds load store ordered reads=0,2:4,31 writes=3
  SCRATCH_STORE %2 | vmem store frame-index writes=none
  KILL %0 | keep-alive
  SCHED_BARRIER | wall hand-scheduled
  "function" | wall call reads=all writes=all
  "bb1" | wall asm size=400
  $exec = SI_IF mask %6, $exec | salu wall terminator narrows-exec target=bb2
bb1: freq=0.3333333333333333 jump-pair=%10:s2 -> bb1, bb2
  S_CBRANCH $scc | salu wall terminator target=bb1
bb2: freq=1e+20
  $exec = SI_END_CF %0 | salu wall restores-exec
spillway-ir 1
function ""
bb0:
