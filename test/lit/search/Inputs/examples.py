"""Compiles the example kernels, and checks two promises of the search on each.

usage: examples.py PLUGIN FOLDER PROCESSOR...

The figures of the chosen trial are those of the final code, and the regions' cache changes no code.
"""

import re
import subprocess
import sys
from pathlib import Path

SAME = {"TrialVGPRs": "VGPRs", "TrialAGPRs": "AGPRs", "TrialSGPRs": "SGPRs",
        "TrialVGPRSpills": "VGPRSpills", "TrialSGPRSpills": "SGPRSpills",
        "TrialScratch": "ScratchBytes"}


def run(*command, data=None):
    return subprocess.run(command, input=data, capture_output=True, check=True)


def remark(record, name):
    found = re.search(rf"^Name: +{name}\n(.*?)^\.\.\.", record, re.M | re.S)
    return found and dict(re.findall(r"- (\w+): +'?([^'\n]*)", found[1]))


def check(plugin, source, processor):
    text = source.read_text()
    if "mfma" in text and not processor.startswith("gfx9"):
        return True
    processor = "gfx950" if "For gfx950" in text else processor
    module = run("clang", "--target=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-nogpulib", "-O3",
                 "-mllvm", "-amdgpu-internalize-symbols", "-c", "-emit-llvm", source, "-o", "-")
    llc = ["llc", f"-load={plugin}", f"-mcpu={processor}"]
    cached = run(*llc, "-pass-remarks-output=/dev/stderr", "-pass-remarks-filter=^spillway$",
                 data=module.stdout)
    afresh = run(*llc, "-spillway-region-cache=0", data=module.stdout)
    chosen, summary = (remark(cached.stderr.decode(), name) for name in ("Chosen", "Summary"))
    faults = [f"{trial} is {chosen[trial]}, and {final} is {summary[final]}"
              for trial, final in SAME.items() if chosen and chosen[trial] != summary[final]]
    faults += ["the cache changes the code"] * (cached.stdout != afresh.stdout)
    print(f"{source.name} on {processor}:", "; ".join(faults) or ("right" if chosen else "kept"))
    return not faults


sources = sorted(Path(sys.argv[2]).glob("*.cl"))
sys.exit(not all([check(sys.argv[1], source, cpu) for source in sources for cpu in sys.argv[3:]]))
