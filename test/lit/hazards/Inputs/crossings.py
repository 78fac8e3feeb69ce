"""Shows that a pass stops at a hazard, and at nothing less.

usage: crossings.py FILE PLUGIN

FILE holds pieces of MIR, each under a line `case NAME PROCESSOR PASS...`. In a piece, `<<a|b>>` is
`a` in the hazard and `b` in its control. The line that ends in `; watch` must stay on its side of
the line that ends in `; mark` in the hazard, and must cross it, or be cloned across it, in the
control. Both are known by their opcodes. The checker must be silent, so it is the pass that stops.

Every piece may read the VGPR %t, the SGPR %s and the SGPR pair %p, which stay live to the end.
"""

import re
import subprocess
import sys

FUNCTION = """---
name: {name}
tracksRegLiveness: true
machineFunctionInfo: {{isEntryFunction: true, stackPtrOffsetReg: '$sgpr32'}}
stack: [{{id: 0, size: 16, alignment: 4}}]
body: |
  bb.0:
    liveins: $vgpr0, $sgpr4, $sgpr6_sgpr7
    %t:vgpr_32 = COPY $vgpr0
    %s:sreg_32_xm0_xexec = COPY $sgpr4
    %p:sgpr_64 = COPY $sgpr6_sgpr7
    %wide:vreg_256_align2 = IMPLICIT_DEF
    %wides:sgpr_256 = IMPLICIT_DEF
  bb.1:
{body}
    S_ENDPGM 0, implicit %t, implicit %s, implicit %p
...
"""


def opcode(line):
    return re.search(r"\b[A-Z][A-Za-z0-9_]+", line)[0]


def tagged(lines, tag):
    (index,) = [i for i, line in enumerate(lines) if line.endswith("; " + tag)]
    return index


def tempt(mark, pass_name):
    """Makes crossing the mark worth the pass's while."""
    if pass_name == "sink":  # it leaves short gaps to the scheduler
        return mark + "\n    KILL %t" * 10
    mark, colons, memory = mark.partition(" :: ")
    comma = "" if mark.strip() == opcode(mark) else ","
    return f"{mark}{comma} implicit %wide, implicit %wides{colons}{memory}"  # the peak ends here


def crosses(plugin, name, processor, pass_name, body):
    lines = body.rstrip().split("\n")
    watch, mark = tagged(lines, "watch"), tagged(lines, "mark")
    lines = [line.split(" ; ")[0] for line in lines]
    watched, marked = opcode(lines[watch]), opcode(lines[mark])
    lines[mark] = tempt(lines[mark], pass_name)
    done = subprocess.run(
        ["llc", "-load", plugin, "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-x=mir"]
        + ["-run-pass=spillway", "-verify-machineinstrs", "-spillway-max-regs=1"]
        + [f"-spillway-passes={pass_name}"],
        input=FUNCTION.format(name=name, body="\n".join(lines)),
        capture_output=True,
        text=True,
    )
    if done.returncode or done.stderr:
        print(done.stderr[-1000:])
        return None
    output = done.stdout.split("  bb.1:")[1]
    above, below = re.split(rf"\b{marked}\b", output)
    return re.search(rf"\b{watched}\b", below if watch < mark else above) is not None


def main(path, plugin):
    with open(path, encoding="utf-8") as file:
        cases = re.findall(r"^case (.*)\n((?:  .*\n)+)", file.read(), re.MULTILINE)
    failed = not cases
    for header, body in cases:
        name, processor, *passes = header.split()
        for pass_name in passes:
            hazard, control = (
                crosses(plugin, name, processor, pass_name, re.sub(r"<<(.*?)\|(.*?)>>", side, body))
                for side in (r"\1", r"\2")
            )
            if hazard is not False or control is not True:
                print(f"{name}, {pass_name}: the hazard crosses: {hazard}, the control: {control}")
                failed = True
    return failed


sys.exit(main(*sys.argv[1:]))
