"""Runs `spillway-pass BEFORE --check AFTER` on each function of a test, and prints the verdicts.

A function is written as a diff: a line that starts with `-` is only in BEFORE, and one that starts
with `+` only in AFTER. Unless it names its origin, an added instruction stands for the first one in
BEFORE that has its opcode, or for none.
"""

import re
import subprocess
import sys
from pathlib import Path

REGISTERS = ["reg $exec:n2 exec", "reg $mode:n reserved", "reg $scc:n", "reg $m0:n"]


def opcode_of(line):
    match = re.search(r"\b[A-Z][A-Z0-9_]+", line)
    return match and match[0]


def split_diff(lines):
    originals = [line for line in lines if line[0] != "+" and opcode_of(line)]
    opcodes = [opcode_of(line) for line in originals]
    before, after, position = [], [], 0
    for line in lines:
        sign, text = (line[0], line[1:]) if line[0] in "+-" else ("", line)
        opcode, origin = opcode_of(text), position
        if sign == "+":
            origin = opcodes.index(opcode) if opcode in opcodes else "none"
        else:
            before.append(text)
            position += bool(opcode)
        if opcode and "origin=" not in text:
            text += f" origin={origin}" if "|" in text else f" | origin={origin}"
        if sign != "-":
            after.append(text)
    return before, after


def main(test, folder):
    folder.mkdir(parents=True, exist_ok=True)
    text = re.sub(r";.*", "", test.read_text())
    for function in text.split("\nfunction ")[1:]:
        name, *lines = [line for line in function.splitlines() if line.strip()]
        paths = [folder / f"{name}.before.sw", folder / f"{name}.after.sw"]
        for path, body in zip(paths, split_diff(lines)):
            path.write_text("\n".join(["spillway-ir 1", f"function {name}", *REGISTERS, *body, ""]))
        run = subprocess.run(
            ["spillway-pass", paths[0], "--check", paths[1]], capture_output=True, text=True
        )
        verdict = {0: "accepted", 1: "refused"}[run.returncode]
        print(f"{name}: {verdict} {run.stderr.strip()}".strip())


main(Path(sys.argv[1]), Path(sys.argv[2]))
