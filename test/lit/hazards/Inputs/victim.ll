; A divergent branch with work behind its join, and an address that is made in two halves.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @victim(ptr addrspace(1) %data, i64 %stride) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %id to i64
  %offset = mul i64 %wide, %stride
  %address = getelementptr i32, ptr addrspace(1) %data, i64 %offset
  %low = icmp ult i32 %id, 7
  br i1 %low, label %then, label %join
then:
  store volatile i32 %id, ptr addrspace(1) %address
  br label %join
join:
  %mixed = xor i32 %id, 85
  store volatile i32 %mixed, ptr addrspace(1) %address
  ret void
}
