spillway-ir 2
function every_field loc=every.cl:3:1
  facts processor=gfx90a kernel xnack cu-mode dynamic-lds wave-size=64 min-group-size=1 max-group-size=256 min-waves=2 max-waves=8 num-vgpr=48 lds-bytes=1024 dynamic-lds-bytes=512 vgpr-block=16 sgprs=100 vgprs=255 agprs=254 callee-vgprs=12 branch-reach=131072 max-clause=15 clobbered-vgprs=0:39,48:55 saved-vgprs=40:47,255:255
  reg $exec:n2 exec
  reg $scc:n
  reg $sgpr32:s reserved
  reg $"odd unit":v{0x1}
  reg %1:v4/2 name=total at=4
  reg %3:v name="total\22\0A\FF" like=%2
  reg %12:v{0x1} at=255 high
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
  %11:v = V_EXP_F32 %2 | trans repeatable imm=1:-9223372036854775808,3:9223372036854775807
  %12 = V_AND_B32 %11 | valu dual-issue dual-second
  DS_WRITE_B64 %2, %3 | lds store writes=12 address=7:-16:8 slots=2
  S_BARRIER | salu ordered barrier
  %13:v = INLINEASM | wall asm in-flight
  KILL %0 | keep-alive
  SCHED_BARRIER | wall hand-scheduled
  "function" | wall call reads=all writes=all
  "bb1" | wall asm size=400
  $exec = SI_IF mask %6, $exec | salu wall terminator narrows-exec target=bb2
bb1: freq=0.3333333333333333 trips=4096 jump-pair=%10:s2 -> bb1, bb2
  S_CBRANCH $scc | salu wall terminator target=bb1
bb2: freq=1e+20
  $exec = SI_END_CF %0 | salu wall restores-exec
spillway-ir 2
function ""
bb0:
