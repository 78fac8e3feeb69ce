"""Prints a kernel of packed products, whose halves go to single sums."""

print("""target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @pairs(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %id
  %x0 = load float, ptr addrspace(1) %at""")
for i in range(16):
    print(f"""  %low{i} = insertelement <2 x float> poison, float %x{i}, i64 0
  %pair{i} = insertelement <2 x float> %low{i}, float %x0, i64 1
  %product{i} = fmul contract <2 x float> %pair{i}, %pair{i}
  %half{i} = extractelement <2 x float> %product{i}, i64 0
  %x{i + 1} = fadd contract float %half{i}, %x0""")
print("  store float %x16, ptr addrspace(1) %at\n  ret void\n}")
