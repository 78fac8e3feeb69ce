"""Holds the Summary remarks against the assembly. Usage: compare_summaries.py REMARKS ASSEMBLY"""

import re
import sys
from pathlib import Path

remarks, assembly = (Path(name).read_text() for name in sys.argv[1:])
SUMMARY = (r"(\w+) on gfx\w+: (\d+) of \d+ waves, (\d+) VGPRs, (\d+) AGPRs, (\d+) SGPRs, "
           r"(\d+) VGPR spills, (\d+) SGPR spills, (\d+) bytes of scratch"
           r"(?:; LLVM counts (\d+) waves)?")
KEYS = ["; Occupancy", "; NumVgprs", "; NumAgprs", "; TotalNumSgprs", ".vgpr_spill_count",
        ".sgpr_spill_count", "; ScratchSize"]

for name, waves, *others, by_llvm in re.findall(SUMMARY, remarks):
    figures = [by_llvm or waves, *others]
    comments = re.search(rf"^{name}:.*?^; (?:Kernel|Function) info:\n((?:;[^\n]*\n)+)", assembly,
                         re.M | re.S)[1]
    metadata = re.search(rf"\.name: +{name}\n.*?\.wavefront_size", assembly, re.S)
    compared = 0
    for key, figure in zip(KEYS, figures):
        found = re.search(rf"{key}: +(\d+)$", comments + (metadata[0] if metadata else ""), re.M)
        assert not found or found[1] == figure, f"{name}: {found[0]}, but the summary has {figure}"
        compared += bool(found)
    print(f"{name}: {compared} figures agree")
