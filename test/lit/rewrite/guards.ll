; An early load runs under the very condition of the original, with all that may trap.
; RUN: %llc -mcpu=gfx942 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @divided(
; CHECK:      [[C1:%.*]] = icmp ne i32 %id, %n
; CHECK:      br i1 %c0, label %[[FIRST:.*]], label
; CHECK:      [[FIRST]]:
; CHECK-NEXT: getelementptr
; CHECK-NEXT: load i32, ptr addrspace(1)
; CHECK-NOT:  store
; CHECK:      br i1 [[C1]], label %[[SECOND:.*]], label
; CHECK:      [[SECOND]]:
; CHECK-NEXT: sub i32 %id, %n
; CHECK-NEXT: udiv
; CHECK-NEXT: getelementptr
; CHECK-NEXT: load i32, ptr addrspace(1)
; CHECK-NOT:  {{udiv|load}}
; CHECK:      store
; CHECK-NOT:  {{udiv|load}}
; CHECK:      ret void
define amdgpu_kernel void @divided(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c0 = icmp ult i32 %id, %n
  br i1 %c0, label %load0, label %join0
load0:
  %p0 = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x0 = load i32, ptr addrspace(1) %p0
  br label %join0
join0:
  %v0 = phi i32 [ %x0, %load0 ], [ 0, %entry ]
  %t0 = getelementptr i32, ptr addrspace(3) %tile, i32 %id
  store i32 %v0, ptr addrspace(3) %t0
  %c1 = icmp ne i32 %id, %n
  br i1 %c1, label %load1, label %join1
load1:
  %d = sub i32 %id, %n
  %q = udiv i32 4096, %d
  %p1 = getelementptr i32, ptr addrspace(1) %in, i32 %q
  %x1 = load i32, ptr addrspace(1) %p1
  br label %join1
join1:
  %v1 = phi i32 [ %x1, %load1 ], [ 0, %join0 ]
  %t1 = getelementptr i32, ptr addrspace(3) %t0, i32 1024
  store i32 %v1, ptr addrspace(3) %t1
  ret void
}

; Two elements of one array are apart, so the second load passes the first store.
; CHECK-LABEL: @neighbours(
; CHECK:      load i32
; CHECK:      load i32
; CHECK:      store i32
; CHECK:      store i32
define amdgpu_kernel void @neighbours(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i64, ptr addrspace(1) %data, i32 %id
  %x0 = load i32, ptr addrspace(1) %p0
  %y0 = add i32 %x0, 1
  store i32 %y0, ptr addrspace(1) %p0
  %c = icmp ult i32 %id, %n
  br i1 %c, label %second, label %end
second:
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 1
  %x1 = load i32, ptr addrspace(1) %p1
  %y1 = add i32 %x1, 1
  store i32 %y1, ptr addrspace(1) %p1
  br label %end
end:
  ret void
}

; With a stride that may be zero, it stays.
; CHECK-LABEL: @strided(
; CHECK:      load i32
; CHECK-NOT:  load
; CHECK:      store i32
; CHECK:      load i32
define amdgpu_kernel void @strided(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i64, ptr addrspace(1) %data, i32 %id
  %x0 = load i32, ptr addrspace(1) %p0
  %y0 = add i32 %x0, 1
  store i32 %y0, ptr addrspace(1) %p0
  %c = icmp ult i32 %id, 40
  br i1 %c, label %second, label %end
second:
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 %n
  %x1 = load i32, ptr addrspace(1) %p1
  %y1 = add i32 %x1, 1
  store i32 %y1, ptr addrspace(1) %p1
  br label %end
end:
  ret void
}

; A loop that may never end keeps the load from running at all.
; CHECK-LABEL: @endless(
; CHECK:      load i32, ptr addrspace(1)
; CHECK-NOT:  load i32, ptr addrspace(1)
; CHECK:      spin:
; CHECK:      load i32, ptr addrspace(1)
define amdgpu_kernel void @endless(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x0 = load i32, ptr addrspace(1) %p0
  store i32 %x0, ptr addrspace(3) %tile
  br label %spin
spin:
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %behind, label %spin
behind:
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 1024
  %x1 = load i32, ptr addrspace(1) %p1
  store i32 %x1, ptr addrspace(3) %tile
  ret void
}

; An if within an if stays one, with the work of the outer inside it.
; CHECK-LABEL: @nested(
; CHECK:      br i1 %c0
; CHECK:      load i32, ptr addrspace(1)
; CHECK-NOT:  store
; CHECK:      br i1 {{.*}}, label %[[OUTER:.*]], label
; CHECK:      [[OUTER]]:
; CHECK-NEXT: mul i32 %id, %n
; CHECK-NEXT: icmp
; CHECK-NEXT: br i1 {{.*}}, label %[[INNER:.*]], label
; CHECK:      [[INNER]]:
; CHECK-NEXT: getelementptr
; CHECK-NEXT: load i32, ptr addrspace(1)
; CHECK:      store
define amdgpu_kernel void @nested(ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %t0 = getelementptr i32, ptr addrspace(3) %tile, i32 %id
  %c0 = icmp ult i32 %id, %n
  br i1 %c0, label %load0, label %join0
load0:
  %p0 = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x0 = load i32, ptr addrspace(1) %p0
  store i32 %x0, ptr addrspace(3) %t0
  br label %join0
join0:
  %c1 = icmp ne i32 %id, %n
  br i1 %c1, label %outer, label %exit
outer:
  %row = mul i32 %id, %n
  %c2 = icmp ult i32 %row, 999
  br i1 %c2, label %inner, label %join1
inner:
  %p1 = getelementptr i32, ptr addrspace(1) %in, i32 %row
  %x1 = load i32, ptr addrspace(1) %p1
  br label %join1
join1:
  %v1 = phi i32 [ %x1, %inner ], [ 0, %outer ]
  %t1 = getelementptr i32, ptr addrspace(3) %t0, i32 1024
  store i32 %v1, ptr addrspace(3) %t1
  br label %exit
exit:
  ret void
}
