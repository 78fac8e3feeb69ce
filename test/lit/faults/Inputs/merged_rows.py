"""Prints a kernel that reads rows of a field that never changes and a field that it then
overwrites. LLVM merges the two loads of a row, and both values are wanted behind a loop."""

ROWS, SUMS = range(10), range(12)
GLOBAL = "ptr addrspace(1)"
print(f"""target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k({GLOBAL} noalias %rows, {GLOBAL} noalias %in, {GLOBAL} noalias %out,
                             i32 %n) "amdgpu-flat-work-group-size"="64,64" {{
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr inbounds [64 x <4 x i32>], {GLOBAL} %rows, i32 %t""")
for i in ROWS:
    print(f"""  %p{i} = getelementptr inbounds i8, {GLOBAL} %row, i64 {32 * i}
  %q{i} = getelementptr inbounds i8, {GLOBAL} %row, i64 {32 * i + 8}
  %id{i} = load i64, {GLOBAL} %p{i}, align 16, !invariant.load !{{}}
  %c{i} = load i32, {GLOBAL} %q{i}, align 8""")
for i in ROWS:
    print(f"""  %w{i} = lshr i64 %id{i}, 7
  %v{i} = trunc i64 %w{i} to i32
  store i32 %v{i}, {GLOBAL} %q{i}, align 8""")
print("  br label %loop\nloop:\n  %i = phi i32 [0, %entry], [%j, %loop]")
for m in SUMS:
    print(f"  %a{m} = phi i32 [%t, %entry], [%b{m}, %loop]")
print(f"  %ip = getelementptr i32, {GLOBAL} %in, i32 %i\n  %x = load i32, {GLOBAL} %ip")
for m in SUMS:
    print(f"""  %m{m} = xor i32 %a{m}, %a{(m + 1) % len(SUMS)}
  %k{m} = add i32 %x, {m}
  %b{m} = add i32 %m{m}, %k{m}""")
print(f"""  %j = add i32 %i, 1
  %d = icmp slt i32 %j, %n
  br i1 %d, label %loop, label %exit
exit:
  %o = getelementptr [64 x <4 x i32>], {GLOBAL} %out, i32 %t""")
for i in ROWS:
    print(f"""  %z{i} = zext i32 %c{i} to i64
  %y{i} = zext i32 %b{i} to i64
  %s{i} = xor i64 %id{i}, %y{i}
  %r{i} = add i64 %s{i}, %z{i}
  %o{i} = getelementptr i8, {GLOBAL} %o, i64 {32 * i}
  store i64 %r{i}, {GLOBAL} %o{i}""")
print("  ret void\n}")
