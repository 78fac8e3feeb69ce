; Each value that stays in the way gets its reason, and nothing moves.
; RUN: spillway-pass %s -spillway-passes=sink -spillway-max-regs=4 --remarks -o %t 2>&1 \
; RUN:   | FileCheck --implicit-check-not=spillway-sink %s
spillway-ir 1

; CHECK: memory: missed spillway-sink MemoryMayChange: left 1 VGPR live across the peak, such as the result of LOAD
function memory
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = LOAD | vmem load
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: effects: missed spillway-sink NotRepeatable
function effects
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CLOCK | valu ordered
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: threads: missed spillway-sink DependsOnExec
function threads
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = SHUFFLE | valu cross-thread
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: phi: missed spillway-sink MergesWithOthers
function phi
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = ZERO | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  %0 = STEP %0 | valu repeatable
  BRANCH | salu wall terminator target=bb1
bb2:
  USE %0 | vmem store
  END | salu wall terminator

; CHECK: source: missed spillway-sink SourceGone
function source
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %1:s = INPUT | salu ordered
  %0:v = SPLAT %1 | valu repeatable
  %1 = INPUT | salu ordered
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: flags: missed spillway-sink FlagsLive
function flags
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
  reg $vcc:n2
bb0: -> bb1
  %0:v, $vcc = ADD_CO | valu repeatable
  $vcc = COMPARE | valu
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0, mask $vcc | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: leaves_loop: missed spillway-sink LeavesLoop
function leaves_loop
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %1:s = ZERO | salu repeatable
bb1: freq=10 -> bb1, bb2
  %1 = STEP %1 | salu repeatable
  %0:v = SPLAT %1 | valu repeatable
  BRANCH | salu wall terminator target=bb1
bb2:
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  USE %0 | vmem store

; CHECK: by_hand: missed spillway-sink HandScheduled
function by_hand
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
  SCHED_BARRIER | hand-scheduled ordered
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: no_gain: missed spillway-sink NoGain
function no_gain
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %1:v = INPUT | valu ordered
  %0:v = NEGATE %1 | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END | salu wall terminator

; CHECK: whole_wave: missed spillway-sink LeftAlone: moved nothing: whole-wave
function whole_wave
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %0:v = CONSTANT | valu repeatable
bb1: freq=10 -> bb1, bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  USE %0 | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  WWM | valu whole-wave cross-thread
  END | salu wall terminator

; CHECK: irreducible: missed spillway-sink LeftAlone: moved nothing: the control flow is irreducible
function irreducible
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1, bb2
  %0:v = CONSTANT | valu repeatable
bb1: -> bb2
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
bb2: -> bb1
  USE %0 | vmem store

; The clone of word 1 would write word 0 too, which the next trip reads across threads.
; CHECK: read_in_next_trip: missed spillway-sink DependsOnExec
function read_in_next_trip
  facts processor=gfx90a kernel wave-size=64 max-group-size=256
bb0: -> bb1
  %1:s = SEED | salu ordered
  undef %0:v2[0] = COPY %1 | valu repeatable copy
bb1: freq=10 -> bb1, bb2
  PERMUTE %0[0] | lds cross-thread ordered
  %0[1] = COPY %0[0] | valu repeatable copy
  %9:v4 = WIDE | valu ordered
  DRAIN %9 | valu ordered
  WAIT | salu ordered
  WAIT | salu ordered
  USE %0[1] | vmem store
  BRANCH | salu wall terminator target=bb1
bb2:
  END %1 | salu wall terminator
