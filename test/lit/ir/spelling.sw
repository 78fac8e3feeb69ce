; A text may be looser than the printer's, and defaults may be spelled out.
; RUN: spillway-pass -spillway-passes=none %s -o %t
; RUN: FileCheck --match-full-lines %s < %t
; RUN: spillway-pass -spillway-passes=none %t | diff - %t

spillway-ir 2

function "loose" loc = "a.cl":7   ; a comment
  facts wave-size = 0x40
  facts lds-bytes=0 kernel
	reg $"exec" : n2 reserved exec
  reg %7:s4/4
bb0 : freq=1.0->bb1
; CHECK:      function loose loc=a.cl:7:0
; CHECK-NEXT:   facts kernel wave-size=64
; CHECK-NEXT:   reg $exec:n2 exec
; CHECK-NEXT: bb0: -> bb1

  "FIRST" def %0:v1/1,%7[0:3],%7:s4[0x3c]|size=4 latency=1 slots=1 per-thread valu origin=0
; CHECK-NEXT:   %0:v = FIRST %7:s4, %7[1:2] | valu

  LOAD %1:v{0xf}[1:1] | reads=0:31 load vmem loc=a.cl:8:2
  STORE %1 | writes=5,1,2,3:4 store reads=none
  "a ; is no comment here" |
; CHECK-NEXT:   LOAD %1:v2[1] | vmem load loc=8:2
; CHECK-NEXT:   STORE %1 | store writes=1:5
; CHECK-NEXT:   "a ; is no comment here"

bb1: freq=25e-1
; CHECK-NEXT: bb1: freq=2.5

; Registers belong to one function.
function second
bb0:
  %0:a2 = OTHER
; CHECK-NEXT: spillway-ir 2
; CHECK-NEXT: function second
; CHECK-NEXT: bb0:
; CHECK-NEXT:   %0:a2 = OTHER
