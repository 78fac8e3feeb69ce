; What cannot be called is refused by name.
; DEFINE: %{refused} = not spillway-run "%s" 2>> "%t"
; RUN: rm -f %t

; RUN: %{refused} vector
; CHECK: error: cannot call 'vector': parameter 2 has the type <4 x float>
define void @vector(i32 %n, <4 x float> %v) {
  ret void
}

; RUN: %{refused} pair
; CHECK: error: cannot call 'pair': its result has the type { i64, i64 }
define { i64, i64 } @pair() {
  ret { i64, i64 } zeroinitializer
}

; RUN: %{refused} huge 1
; CHECK: error: cannot call 'huge': parameter 1 has the type i128
define void @huge(i128 %x) {
  ret void
}

; RUN: %{refused} by_value _
; CHECK: error: cannot call 'by_value': parameter 1 is marked byval
define void @by_value(ptr byval([8 x i64]) %p) {
  ret void
}

; RUN: %{refused} variadic 1
; CHECK: error: cannot call 'variadic': it takes a variable number of arguments
define void @variadic(i32 %n, ...) {
  ret void
}

; RUN: %{refused} fast
; CHECK: error: cannot call 'fast': it does not use the C calling convention
define fastcc void @fast() {
  ret void
}

; RUN: %{refused} nowhere
; CHECK: error: cannot call 'nowhere': the module only declares it
declare void @nowhere()

; RUN: %{refused}
; CHECK: error: the module has no function 'main'

; RUN: %{refused} fine 1
; CHECK: error: 'fine' takes 3 arguments, not 1; --seed=N supplies the rest
; RUN: %{refused} fine 1 2 null 4
; CHECK: error: 'fine' takes 3 arguments, not 4
; RUN: %{refused} fine 256 0 null
; CHECK: error: argument 1 of 'fine' must be an integer that fits i8, not '256'
; RUN: %{refused} fine -129 0 null
; CHECK: error: argument 1 of 'fine' must be an integer that fits i8, not '-129'
; RUN: %{refused} fine 1 1e40 null
; CHECK: error: argument 2 of 'fine' must be a float, not '1e40'
; RUN: %{refused} fine 1 1,5 null
; CHECK: error: argument 2 of 'fine' must be a float, not '1,5'
; RUN: %{refused} fine 1 2 i32:1,,2
; CHECK: error: argument 3 of 'fine' must be null, or a buffer {{.*}}, not 'i32:1,,2'
; RUN: %{refused} fine 1 2 i32x99999999
; CHECK: error: argument 3 of 'fine' must be {{.*}} (16777216 elements at most)
; RUN: %{refused} fine 1 2 null
; CHECK: error: cannot compile the module: Symbols not found: [ nowhere ]
define void @fine(i8 %n, float %x, ptr %p) {
  call void @nowhere()
  ret void
}

; RUN: FileCheck %s < %t
