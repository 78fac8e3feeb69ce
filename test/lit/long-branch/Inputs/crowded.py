"""Prints functions that keep vcc and many SGPRs live across a far branch, forward or backward.

Usage: crowded.py CONVENTION TYPE COUNT
"""

import sys

convention, kind, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
DEFINE = "".join(f'  %v{i} = call {kind} asm sideeffect "; def $0", "=s"()\n' for i in range(count))
DEFINE += '  %mask = call i64 asm sideeffect "; def $0", "={vcc}"()\n'
USE = "".join(f'  call void asm sideeffect "; use $0", "s"({kind} %v{i})\n' for i in range(count))
USE += '  call void asm sideeffect "; use $0", "{vcc}"(i64 %mask)\n'
FAR = '  call void asm sideeffect "v_nop_e64", ""()\n' * 40
TEST = '  %n = call i32 asm sideeffect "; def $0", "=s"()\n  %c = icmp eq i32 %n, 0\n'
BRANCH = "  br i1 %c, label %far, label %end\n"
ONWARD = "  br label %{}\n"

for name, body in (("forward", TEST + BRANCH + "far:\n" + FAR + ONWARD.format("end")),
                   ("backward", ONWARD.format("far") + "far:\n" + FAR + TEST + BRANCH)):
    print(f"define {convention} void @{name}() #0 {{\n{DEFINE}{body}end:\n{USE}  ret void\n}}")
print('attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,64" }')
