"""Reads assembly, lists each function's long jumps, and fails if one overwrites an SGPR in use.

Inline asm tells what it does in comments: "; def REGISTER" and "; use REGISTER".
With --gfx, callable functions follow the amdgpu_gfx convention.
"""

import re
import sys

VCC = {106, 107}
if "--gfx" in sys.argv:
    CALLERS = {*range(4, 35), *range(64, 106)}
else:
    CALLERS = {*range(30, 40), *range(48, 56), *range(64, 72), *range(80, 88), *range(96, 106)}
WRITES_FIRST = r"; def|s_(?!cmp|bitcmp|setpc)|v_read|v_cmp_"
WRITES_TWO = r"v_\w+_co_|v_mad_[iu]64|v_div_scale"


def sgprs(text):
    found = {int(number) for number in re.findall(r"\bs(\d+)\b", text)}
    for first, last in re.findall(r"\bs\[(\d+):(\d+)\]", text):
        found.update(range(int(first), int(last) + 1))
    for half in re.findall(r"\bvcc(_lo|_hi|)\b", text):
        found |= {"": VCC, "_lo": {106}, "_hi": {107}}[half]
    return found


def jump_target(lines, at):
    """The label, if the s_setpc_b64 at this line ends a long jump and is no return."""
    found = re.search(r"\((\.LBB\w+)-\.Lpost_getpc", " ".join(lines[max(at - 3, 0):at]))
    return found and found[1]


def is_live(lines, label, register):
    todo, seen = [lines.index(label + ":")], set()
    while todo:
        at = todo.pop()
        if at in seen or at == len(lines) or lines[at] == "s_endpgm":
            continue
        seen.add(at)
        line = lines[at]
        results = 2 if re.match(WRITES_TWO, line) else bool(re.match(WRITES_FIRST, line))
        operands = line.split(",")
        written, read = ",".join(operands[:results]), ",".join(operands[results:])
        if register in sgprs(read) or (register in VCC and "s_cbranch_vcc" in line):
            return True
        if register in sgprs(written):
            continue
        if line.startswith("s_setpc_b64"):
            if jump_target(lines, at):
                todo.append(lines.index(jump_target(lines, at) + ":"))
            elif register in CALLERS:
                return True
            continue
        if re.match("s_c?branch", line):
            todo.append(lines.index(line.split()[1] + ":"))
        if not line.startswith("s_branch"):
            todo.append(at + 1)
    return False


def check(name, body):
    lines = [re.sub(r"\s*;(?! def | use ).*", "", line).strip() for line in body.splitlines()]
    lines = [line for line in lines if line]
    pairs, emergencies, sound = [], 0, True
    for at, line in enumerate(lines):
        label = line.startswith("s_setpc_b64") and jump_target(lines, at)
        if not label:
            continue
        pairs.append(line.split()[1])
        # An emergency spill parks the pair in a VGPR, and jumps to code that fetches it again.
        start = max(i for i in range(at) if lines[i].startswith("s_getpc_b64"))
        emergencies += lines[start - 1].startswith("v_writelane")
        if any(is_live(lines, label, register) for register in sgprs(line)):
            print(f"{name}: the jump to {label} overwrites {pairs[-1]}")
            sound = False
    print(f"{name}: {len(pairs)} long jumps, {emergencies} emergency spills:", *sorted(set(pairs)))
    return sound


functions = re.findall(r"^(\w+):(.*?)^\.Lfunc_end", sys.stdin.read(), re.M | re.S)
sys.exit(not all([check(*function) for function in functions]))
