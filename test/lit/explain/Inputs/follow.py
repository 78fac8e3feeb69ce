"""Follows each piece of tried advice in the source, and holds the result against the promise.

Usage: follow.py WORK SOURCE... -- COMPILER [FLAG...]

A source that names a processor is compiled for it.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

PROMISED = ["VGPRSpills", "SGPRSpills", "ScratchBytes", "Waves"]
KERNEL = r"(?m)^(kernel|__global__) "

split = sys.argv.index("--")
work, *sources = map(Path, sys.argv[1:split])
compiler = sys.argv[split + 1:]


def remarks_on(name, text, *options):
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / name).write_text(text)
    options = [f"-spillway-records={work}", *options]
    processor = [f"-mcpu={found}" for found in re.findall(r"\bgfx\d\w+", text)[:1]]
    subprocess.run([*compiler, *processor, work / name, "-S", "-o", work / "out.s",
                    *(word for option in options for word in ("-mllvm", option))], check=True)
    (record,) = work.glob("*.opt.yaml")
    for remark in record.read_text().split("--- !")[1:]:
        arguments = re.findall(r"(?m)^  - (\w+): +'?(.*?)'?$", remark)
        yield re.search(r"(?m)^Name: +(\w+)", remark)[1], dict(arguments)


def without(attribute, text):
    return re.sub(rf"__attribute__\(\({attribute}\([^)]*\)\)\)", "", text)


def follow(text, advice):
    """Returns the new source, and the options."""
    remedy, value = advice["Remedy"], advice.get("Value")
    if remedy == "waves-per-eu" or "Dropped" in advice:
        text = without("amdgpu_waves_per_eu", text)
    if remedy == "group-size":
        declared = r"(reqd_work_group_size\(|flat_work_group_size\(1, ?|__launch_bounds__\()\w+"
        text, count = re.subn(declared, rf"\g<1>{value}", text)
        return text if count else re.sub(KERNEL, rf"\1 __launch_bounds__({value}) ", text), []
    if remedy == "waves-per-eu":
        return re.sub(KERNEL, rf"\1 __attribute__((amdgpu_waves_per_eu({value}))) ", text), []
    if remedy == "num-vgpr":
        return without("amdgpu_num_vgpr", text), []
    if remedy == "inline":
        names = "|".join(value.split(", "))
        text = text.replace("__attribute__((noinline))", "")
        marked = "static __attribute__((always_inline)) "
        return re.sub(rf"(?m)^static (?=.* ({names})\()", marked, text), []
    if remedy == "unschedule":
        return re.sub(r"__builtin_amdgcn_sched_barrier\(\w+\)", "", text), []
    return text, [f"-spillway-{remedy}={value}"]


for source in sources:
    text = source.read_text()
    asked = re.findall(r"(?m)^// with: (\S+)", text)
    remarks = list(remarks_on(source.name, text, "-spillway-advice", *asked))
    for advice in [found for name, found in remarks if name == "Advice"]:
        changed, options = follow(text, advice)
        kept = [option for option in asked if f"-{advice['Remedy']}=" not in option]
        (got,) = [found for name, found in remarks_on(source.name, changed, *kept, *options)
                  if name == "Summary" and found["Kernel"] == "1"]
        for key in PROMISED:
            assert advice.get(key, got[key]) == got[key], (source.name, advice, got)
        print(f"{source.name}: {advice['Remedy']} {advice.get('Value', '')} holds")
