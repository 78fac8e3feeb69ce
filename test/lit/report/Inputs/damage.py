"""Cuts and changes records at random. Each is then read, or refused by name; none may crash."""

import random
import subprocess
import sys
from pathlib import Path

random.seed(1)
refused = 0
for path in sys.argv[1:]:
    for _ in range(40):
        data = bytearray(Path(path).read_bytes())
        position = random.randrange(len(data))
        data[position] = random.randrange(256)
        Path("damaged").write_bytes(data[:position] if random.random() < 0.2 else data)
        child = subprocess.run(["spillway-report", "damaged"], capture_output=True, timeout=60)
        named = child.returncode == 2 and b"error: damaged: " in child.stderr
        assert named or child.returncode == 0, (path, position, child)
        child.stdout.decode()
        refused += named
assert refused
