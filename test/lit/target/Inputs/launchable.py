"""Holds `spillway-pass --analyses` against lines of the form

    row WAVES LLVM'S-WAVES LIVE-REGISTERS FACT...
"""

import re
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8") as test:
    rows = re.findall(r"^row (\d+) (\d+) ([sv])(\d+) (.*)", test.read(), re.M)
text = "spillway-ir 2\n"
for _, _, file, count, facts in rows:
    names = [f"%{i}:{file}" for i in range(int(count))]
    text += f"function k\nfacts kernel {facts}\nbb0:\n{','.join(names)} = MAKE | valu\n"
    text += f"USE {','.join(names)} | valu\n"
output = subprocess.check_output(["spillway-pass", "-", "--analyses"], input=text, text=True)
found = re.findall(r"^waves (\d+) .*\((\d+) by LLVM's count", output, re.M)
wrong = [(row, waves) for row, waves in zip(rows, found, strict=True) if row[:2] != waves]
for row, waves in wrong:
    print(*row, "has", *waves)
sys.exit(bool(wrong) or not rows)
