"""Holds the occupancy that we expect LLVM to print against llc's, on both sides of every step.

Usage: compare_occupancy.py PLUGIN PROCESSOR[:FEATURES]...
       compare_occupancy.py PLUGIN TABLE.c    a few cases for each processor in the table

Each case is a kernel whose inline asm overwrites the highest register of a file. Its facts come
from Spillway's lowering, and `spillway-pass --analyses` gets them with as many registers live.
"""

import re
import subprocess
import sys
from collections import namedtuple

Case = namedtuple("Case", "sgprs vgprs agprs lds group waves", defaults=(0, 1, 0, 0, "1,64", ""))
GROUPS = ["1,1", "64,64", "65,65", "128,128", "192,192", "256,256", "320,320", "448,448", "576,576",
          "704,704", "768,768", "1024,1024", "1,256", "1,1024", "128,512", "513,1024", "200,700"]
# LLVM 23 counts SGPRs and LDS in their granules, so it gets sizes where that makes no difference.
GRANULAR = subprocess.check_output(["llvm-config", "--version"], text=True).startswith("23.")
FEW_CASES = [Case(sgprs=90 if GRANULAR else 95), Case(lds=10240 if GRANULAR else 9000),
             *(Case(vgprs=count) for count in (1, 65, 97, 200))]


def run(*command, text):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True)


def both_sides(steps):
    return sorted({count for step in steps for count in (step, step + 1)})


def cases_for(processor):
    # Every step is at a multiple of 4, and 1024 work-items would cap the VGPRs.
    cases = [Case(vgprs=count, group="1,256") for count in both_sides(range(4, 257, 4))[:-1]]
    cases += [Case(sgprs=count) for count in [*range(73, 87), *range(93, 103)]]
    if processor in ("gfx908", "gfx90a", "gfx942", "gfx950"):
        cases += [Case(agprs=count) for count in both_sides(range(4, 257, 4))[:-1]]
        cases += [Case(vgprs=vgprs, agprs=agprs) for vgprs in (29, 32, 33, 125, 256)
                  for agprs in (28, 29, 32, 33, 128, 129)]
    most = (160 if processor == "gfx950" else 64) * 1024
    sizes = both_sides(most // groups for groups in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 20, 32))
    cases += [Case(lds=size, group=group) for size in sizes[:-1]
              for group in ("64,64", "256,256", "1,1024")]
    cases += [Case(group=group, lds=size) for group in GROUPS for size in (0, 20000)]
    cases += [Case(group=group, waves=waves, lds=size) for group in ("1,256", "1,1024")
              for waves in ("1,1", "2,4", "4,4", "5", "4,7", "8,9", "9,3", "1,21", "30")
              for size in (0, 20000)]
    return cases


def kernel(number, case):
    clobbers = "".join(f",~{{{file}{count - 1}}}" for file, count in zip("sva", case) if count)
    attributes = f'"amdgpu-flat-work-group-size"="{case.group}" '
    attributes += f'"amdgpu-lds-size"="{case.lds}" ' * bool(case.lds)
    attributes += f'"amdgpu-waves-per-eu"="{case.waves}" ' * bool(case.waves)
    return (f"define amdgpu_kernel void @k{number}() {attributes}{{\n"
            f'  call void asm sideeffect "", "~{{vcc}}{clobbers}"()\n  ret void\n}}\n')


def function(facts, case):
    widths = [(file, min(32, count - first)) for file, count in zip("sva", case)
              for first in range(0, count, 32)]
    defs = ", ".join(f"%{i}:{file}{width}" for i, (file, width) in enumerate(widths))
    uses = ", ".join(f"%{i}" for i in range(len(widths)))
    return f"function k\n{facts}\nbb0:\n  {defs} = DEFINE | valu\n  USE {uses} | valu\n"


def compare(plugin, target, cases):
    processor, _, features = target.partition(":")
    llc = run("llc", f"-load={plugin}", "-mtriple=amdgcn-amd-amdpal",
              f"-mcpu={processor}", f"-mattr={features}", "-spillway-passes=none",
              "-spillway-print-before=sink", text="".join(map(kernel, range(len(cases)), cases)))
    assert "not a recognized" not in llc.stderr, llc.stderr
    theirs = re.findall(r"; Occupancy: (\d+)", llc.stdout)
    facts = re.findall(r"^ *facts .*", llc.stderr, re.M)
    analyses = run("spillway-pass", "-", "--analyses",
                   text="spillway-ir 2\n" + "".join(map(function, facts, cases)))
    ours = re.findall(r"\((\d+) by LLVM's count", analyses.stdout, re.M)
    wrong = [row for row in zip(cases, theirs, ours, strict=True) if row[1] != row[2]]
    for case, expected, found in wrong:
        print(f"{target}: {case}: llc has {expected} waves, and we have {found}")
    print(f"{target}: {len(cases)} cases, {len(wrong)} differ")
    return not wrong


if sys.argv[2].endswith(".c"):
    with open(sys.argv[2]) as table:
        names = re.findall(r"\bgfx\d[\w-]+", table.read())
    known = run("llc", "-mtriple=amdgcn", "-mcpu=help", text="").stderr.split()
    print("not in this LLVM:", *(name for name in names if name not in known))
    jobs = [(name, FEW_CASES) for name in names if name in known]
else:
    jobs = [(target, cases_for(target.partition(":")[0])) for target in sys.argv[2:]]
sys.exit(not all([compare(sys.argv[1], *job) for job in jobs]))
