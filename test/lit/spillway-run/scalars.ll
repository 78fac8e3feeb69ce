; Integers and reals arrive and return as the IR's signature says.

; RUN: llvm-as %s -o %t.bc
; RUN: spillway-run %t.bc mix 3 0.5 > %t.out
; RUN: spillway-run %s mix -3 -.25 >> %t.out
; RUN: spillway-run - mix 0x10 -inf < %s >> %t.out
; RUN: spillway-run %s third 1 >> %t.out
; RUN: spillway-run %s signed_byte 255 >> %t.out
; RUN: spillway-run %s unsigned_byte -1 >> %t.out
; RUN: spillway-run %s narrow_signed 511 >> %t.out
; RUN: spillway-run %s narrow_unsigned 511 >> %t.out
; RUN: spillway-run %s odd 3 >> %t.out
; RUN: spillway-run %s odd 6 >> %t.out
; RUN: spillway-run %s all_ones true >> %t.out
; RUN: spillway-run %s odd_width -4096 >> %t.out
; RUN: spillway-run %s wide -9223372036854775808 >> %t.out
; RUN: spillway-run %s on_the_stack 1 2 3 4 5 6 -7 200 0.5 >> %t.out
; RUN: FileCheck --match-full-lines %s < %t.out

; CHECK:      3.5
; CHECK-NEXT: -3.25
; CHECK-NEXT: -inf
define double @mix(i32 %n, double %x) {
  %real = sitofp i32 %n to double
  %sum = fadd double %real, %x
  ret double %sum
}

; CHECK-NEXT: 0.33333334
define internal float @third(float %x) {
  %third = fdiv float %x, 3.0
  ret float %third
}

; These two compile to a plain move, so the caller has to extend.
; CHECK-NEXT: -1
define i32 @signed_byte(i8 signext %x) {
  %wide = sext i8 %x to i32
  ret i32 %wide
}

; CHECK-NEXT: 255
define i32 @unsigned_byte(i8 zeroext %x) {
  %wide = zext i8 %x to i32
  ret i32 %wide
}

; CHECK-NEXT: -1
define signext i8 @narrow_signed(i32 %x) {
  %narrow = trunc i32 %x to i8
  ret i8 %narrow
}

; CHECK-NEXT: 255
define zeroext i8 @narrow_unsigned(i32 %x) {
  %narrow = trunc i32 %x to i8
  ret i8 %narrow
}

; The upper bits of this result are whatever the argument had.
; CHECK-NEXT: true
; CHECK-NEXT: false
define i1 @odd(i32 %x) {
  %bit = trunc i32 %x to i1
  ret i1 %bit
}

; CHECK-NEXT: -1
define i32 @all_ones(i1 signext %x) {
  %wide = sext i1 %x to i32
  ret i32 %wide
}

; CHECK-NEXT: 4095
define i13 @odd_width(i13 %x) {
  %less = sub i13 %x, 1
  ret i13 %less
}

; CHECK-NEXT: 9223372036854775807
define i64 @wide(i64 %x) {
  %less = sub i64 %x, 1
  ret i64 %less
}

; CHECK-NEXT: 199.5
define float @on_the_stack(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i32 %f, i8 signext %g,
                           i8 zeroext %h, float %x) {
  %g32 = sext i8 %g to i32
  %h32 = zext i8 %h to i32
  %gh = add i32 %g32, %h32
  %fgh = add i32 %f, %gh
  %real = sitofp i32 %fgh to float
  %sum = fadd float %real, %x
  ret float %sum
}
