; What may share a clause. A KILL behind the last load keeps the addresses alive.
;
; RUN: spillway-pass %s -spillway-passes=clause --remarks -o %t.sw 2> %t.remarks
; RUN: FileCheck %s --implicit-check-not=KILL < %t.sw
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; REMARK: formed a clause of 2 vector loads that keeps 2 operands alive
; REMARK: formed a clause of 2 scalar loads
; REMARK: cut a run of vector loads after 1: a load writes a register that it also reads
; REMARK: cut a run of vector loads after 1: a load from a stack slot gets its address later
; REMARK: cut a run of vector loads after 1: a load needs the result of an earlier one
; REMARK: cut a run of vector loads after 1: a load writes the address of an earlier one
; REMARK: cut a run of vector loads after 2: it has the length that amdgpu-max-memory-clause allows
;
; Without XNACK no load is replayed.
; RUN: sed 's/ xnack//' %s | spillway-pass - -spillway-passes=clause --remarks 2>&1 | not grep -E 'KILL|clause of'
; RUN: spillway-pass %s -spillway-passes=sink,schedule,long-branch | not grep KILL
spillway-ir 1

; CHECK-LABEL: function vector
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0, %1 | keep-alive
function vector
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function scalar
; CHECK: %2:s = LOAD
; CHECK-NEXT: KILL %0 |
function scalar
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:s2 = ADDRESS | salu
  %1:s = LOAD %0 | smem load
  %2:s = LOAD %0 | smem load
  USE %1, %2 | valu
  S_ENDPGM | salu wall terminator

; Only the words that are read stay alive.
; CHECK-LABEL: function sub_registers
; CHECK: %2:v = LOAD
; CHECK-NEXT: KILL %0[0:1], %0[4:5] |
function sub_registers
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v8 = ADDRESS | valu
  %1:v = LOAD %0[0:1] | vmem load
  %2:v = LOAD %0[4:5] | vmem load
  USE %1, %2, %0[6:7] | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function results_in_one_register
; CHECK: %2[1] = LOAD
; CHECK-NEXT: KILL %0, %1 |
function results_in_one_register
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  undef %2:v2[0] = LOAD %0 | vmem load
  %2[1] = LOAD %1 | vmem load
  USE %2 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function address_lives_on
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %1 |
function address_lives_on
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load
  USE %0, %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function meta_instruction_between
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0, %1 |
function meta_instruction_between
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %4:v = IMPLICIT_DEF
  %3:v = LOAD %1 | vmem load
  USE %2, %3, %4 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function single_load
function single_load
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  USE %1, %2 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function arithmetic_between
function arithmetic_between
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  USE %1 | valu
  %3:v = LOAD %1 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function store
function store
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  STORE %1 | vmem store
  %3:v = LOAD %1 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function atomic
function atomic
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load store ordered
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function scalar_with_vector
function scalar_with_vector
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:s2 = ADDRESS | salu
  %2:v = LOAD %0 | vmem load
  %3:s = LOAD %1 | smem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function lds
function lds
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = READ %0 | lds load
  %3:v = READ %1 | lds load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function tied
function tied
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %3:v = OLD | valu
  %2:v = LOAD %0 | vmem load
  %3 = LOAD_D16 %1, tied %3 | vmem load
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function frame_index
function frame_index
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %1 | vmem load frame-index
  USE %2, %3 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function dependent
function dependent
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = LOAD %0 | vmem load
  %2:v = LOAD %1 | vmem load
  USE %2 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function overwrites_address
function overwrites_address
  facts processor=gfx906 kernel xnack max-group-size=256
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %0 = LOAD %1 | vmem load
  USE %0, %2 | valu
  S_ENDPGM | salu wall terminator

; CHECK-LABEL: function length_limit
; CHECK: %3:v = LOAD
; CHECK-NEXT: KILL %0 |
; CHECK-NEXT: %4:v = LOAD
; CHECK-NEXT: %5:v = LOAD
; CHECK-NEXT: KILL %1 |
function length_limit
  facts processor=gfx906 kernel xnack max-group-size=256 max-clause=2
bb0:
  %0:v2 = ADDRESS | valu
  %1:v2 = ADDRESS | valu
  %2:v = LOAD %0 | vmem load
  %3:v = LOAD %0 | vmem load
  %4:v = LOAD %1 | vmem load
  %5:v = LOAD %1 | vmem load
  USE %2, %3, %4, %5 | valu
  S_ENDPGM | salu wall terminator
