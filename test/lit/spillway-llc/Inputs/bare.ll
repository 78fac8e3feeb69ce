; Like Triton's IR, this names no processor. It has no triple, data layout or alignments either.
define amdgpu_kernel void @bare(ptr addrspace(1) %out, ptr addrspace(3) %table) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr ptr addrspace(3), ptr addrspace(3) %table, i32 %id
  %pair = load { ptr addrspace(3), ptr addrspace(3) }, ptr addrspace(3) %slot
  store { ptr addrspace(3), ptr addrspace(3) } %pair, ptr addrspace(1) %out
  ret void
}

define float @scale(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}
