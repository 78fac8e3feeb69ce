"""Compiles the IR on standard input twice. Arguments: the dynamic LDS, then modules to import."""

import importlib
import re
import sys
from types import SimpleNamespace

for name in sys.argv[2:]:
    importlib.import_module(name)

backend = sys.modules["triton"].compiler.HIPBackend()
ir = sys.stdin.read()
for _ in range(2):
    stages = {}
    backend.add_stages(stages, SimpleNamespace(arch="gfx942", enable_fp_fusion=True), None)
    text = stages["amdgcn"](ir, {"shared": int(sys.argv[1])})
print("own code" if text.startswith("; own") else "our code", "with",
      re.search(r"vgpr_spill_count: (\d+)", text)[1], "spills;", backend.hash())
