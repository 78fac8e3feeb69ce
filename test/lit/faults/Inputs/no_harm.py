"""Fails if a kernel's final figures are worse with the plugin than without.

usage: no_harm.py PLUGIN MODULE -mcpu=PROCESSOR [FLAG...]
"""

import re
import subprocess
import sys


def figures(*flags):
    # The object has the figures that assembly leaves as expressions over the callees.
    code = subprocess.check_output(["llc", *flags, *sys.argv[2:4], "-filetype=obj", "-o", "-"])
    notes = subprocess.check_output(["llvm-readelf", "--notes", "-"], input=code).decode()
    found = {key: int(re.search(rf"\.{key}:\s+(\d+)", notes)[1])
             for key in ("private_segment_fixed_size", "vgpr_spill_count", "vgpr_count")}
    found["vgpr_count"] = -(-found["vgpr_count"] // 8)  # in granules
    return found


stock, ours = figures(), figures(f"-load={sys.argv[1]}", *sys.argv[4:])
print(stock, ours)
sys.exit(any(ours[key] > stock[key] for key in stock))
