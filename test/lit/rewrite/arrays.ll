; LLVM's coalescer fails on a vector that is indexed while one of its words is undefined.
; RUN: %llc -mcpu=gfx906 -spillway-force-rewrites -print-after=spillway-prepare %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not="x i32> undef"
; CHECK: insertelement <32 x i32> zeroinitializer
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @padded(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [20 x i32], addrspace(5)
  %to = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %i
  store i32 %j, ptr addrspace(5) %to
  %from = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %j
  %word = load i32, ptr addrspace(5) %from
  store i32 %word, ptr addrspace(1) %out
  ret void
}
