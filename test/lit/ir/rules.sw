; Each function but the last breaks one rule of the IR.
; RUN: not spillway-pass %s 2>&1 | FileCheck --implicit-check-not=error: %s

spillway-ir 1

; CHECK: error: {{.*}} 'empty': a function needs at least one block
function empty

; CHECK: error: {{.*}} 'wave': wave-size is 32 or 64
function wave
  facts wave-size=48
bb0:

; CHECK: error: {{.*}} 'group': max-group-size is at most 65536
function group
  facts max-group-size=70000
bb0:

; CHECK: error: {{.*}} 'two_execs': $b: there is an exec register already
function two_execs
  reg $a:n exec
  reg $b:n exec
bb0:

; CHECK: error: {{.*}} 'alignment': %2: its alignment must be a power of two
function alignment
  reg %2:v4/3
bb0:

; CHECK: error: {{.*}} 'negative': bb0: its frequency must be finite and not negative
function negative
bb0: freq=-1

; CHECK: error: {{.*}} 'not_a_number': bb0: its frequency must be finite
function not_a_number
bb0: freq=nan

; CHECK: error: {{.*}} 'vector_pair': bb0: its jump pair must be a virtual SGPR of two words
function vector_pair
bb0: jump-pair=%0:v2

; CHECK: error: {{.*}} 'used_pair': bb0, instruction 0 (USE): %0: no operand may name a jump pair
function used_pair
bb0:
  USE %0:s2
bb1: jump-pair=%0

; CHECK: error: {{.*}} 'lanes': {{.*}}%0: an operand needs some lanes, and only those that its register has
function lanes
bb0:
  USE %0:v2[2]

; CHECK: error: {{.*}} 'no_lanes': {{.*}}%0: an operand needs some lanes
function no_lanes
bb0:
  USE %0:v2[0x0]

; CHECK: error: {{.*}} 'tied': bb0, instruction 1 (MAC): %0: a tied use needs a def of the same register
function tied
bb0:
  %0:v = DEF
  %1:v = MAC tied %0

; CHECK: error: {{.*}} 'tied_def': {{.*}}only a use can be tied or a mask
function tied_def
bb0:
  tied %0:v = DEF

; CHECK: error: {{.*}} 'clobbering_use': {{.*}}only a def can be early-clobber
function clobbering_use
bb0:
  USE early-clobber %0:v

; CHECK: error: {{.*}} 'after_the_end': {{.*}}(NOP): only a terminator may follow a terminator
function after_the_end
bb0:
  END | wall terminator
  NOP

; CHECK: error: {{.*}} 'open_terminator': {{.*}}(END): a terminator, a call or inline asm must be a wall
function open_terminator
bb0:
  END | terminator

; CHECK: error: {{.*}} 'open_call': {{.*}}must be a wall
function open_call
bb0:
  CALL | call

; CHECK: error: {{.*}} 'open_asm': {{.*}}must be a wall
function open_asm
bb0:
  ASM | asm

; CHECK: error: {{.*}} 'open_exec': {{.*}}$exec: a write of exec must be a wall
function open_exec
  reg $exec:n2 exec
bb0:
  $exec = S_MOV

; CHECK: error: {{.*}} 'repeated_dpp': {{.*}}a repeatable instruction is not a wall, ordered or cross-thread
function repeated_dpp
bb0:
  DPP | repeatable cross-thread

; CHECK: error: {{.*}} 'repeated_load': {{.*}}a repeatable instruction reads and writes no memory part
function repeated_load
bb0:
  LOAD | repeatable load reads=1

; CHECK: error: {{.*}} 'repeated_mode': {{.*}}$mode: a repeatable instruction defines no reserved register
function repeated_mode
  reg $mode:n reserved
bb0:
  $mode = SET | repeatable

; CHECK: error: {{.*}} 'target': bb1, instruction 0 (JUMP): its target must be a successor of its block
function target
bb0: -> bb1
bb1: -> bb0
  JUMP | wall terminator target=bb1

; CHECK: error: {{.*}} 'keep_alive': {{.*}}%0: a keep-alive has only uses
function keep_alive
bb0:
  %0:v = KILL | keep-alive

function valid
bb0: freq=0 -> bb0, bb0
  MAC tied %0:v, def %0
