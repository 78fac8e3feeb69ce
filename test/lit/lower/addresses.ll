; Accesses off one base are told apart by their offsets. The checker trusts these.
;
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O3 -spillway-passes=none -enable-misched=0 \
; RUN:   -amdgpu-load-store-vectorizer=0 -spillway-print-before=sink %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: function offsets
; CHECK-DAG: GLOBAL_STORE_BYTE {{.*}} address=[[P:[0-9]]]:-3:1
; CHECK-DAG: GLOBAL_STORE_SHORT {{.*}} address=[[P]]:6:2
; CHECK-NOT: GLOBAL_STORE_DWORD {{.*}} address=[[P]]:
; CHECK: SI_RETURN
define void @offsets(ptr addrspace(1) %p, i64 %n) {
  %a = getelementptr i8, ptr addrspace(1) %p, i64 -3
  store i8 0, ptr addrspace(1) %a
  %b = getelementptr i16, ptr addrspace(1) %p, i64 3
  store i16 0, ptr addrspace(1) %b
  %c = getelementptr i8, ptr addrspace(1) %p, i64 %n
  store i32 0, ptr addrspace(1) %c
  ret void
}

; A merged access covers all of its parts, whichever came first.
; CHECK-LABEL: function merged
; CHECK-DAG: GLOBAL_STORE_DWORDX2 {{.*}} address={{[0-9]}}:8:8
; CHECK-DAG: DS_WRITE2_B32{{.*}} address={{[0-9]}}:4:40
define void @merged(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 %x, i32 %y) {
  %high = getelementptr i32, ptr addrspace(1) %p, i64 3
  store i32 %x, ptr addrspace(1) %high
  %low = getelementptr i32, ptr addrspace(1) %p, i64 2
  store i32 %y, ptr addrspace(1) %low
  %far = getelementptr i32, ptr addrspace(3) %lds, i32 10
  store i32 %x, ptr addrspace(3) %far
  %near = getelementptr i32, ptr addrspace(3) %lds, i32 1
  store i32 %y, ptr addrspace(3) %near
  ret void
}

; A buffer's pointer leaves out the offset.
; CHECK-LABEL: function buffer
; CHECK: BUFFER_STORE_DWORD
; CHECK-NOT: address=
; CHECK: SI_RETURN
define void @buffer(ptr addrspace(8) inreg %buffer, i32 %offset) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
