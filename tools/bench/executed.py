"""Counts what two listings of a kernel execute in the emulator, on the same synthetic inputs."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from assembly import Listing
from console import note
from modules import Module
from score import Change
from toolchain import BenchError, llvm, run

SEEDS = "0,1,2,3,4"


def link(module: Module, listing: Listing, out: Path) -> Path:
    run(llvm("llvm-mc"), "-triple=amdgcn-amd-amdhsa", f"-mcpu={module.cpu}", "-filetype=obj",
        *listing.assembler_flags(), "-o", out.with_suffix(".o"), stdin=listing.text)
    run(llvm("ld.lld"), "--threads=1", "-shared", out.with_suffix(".o"), "-o", out)
    return out


def emulate(emulator: Path, module: Module, code: Path, symbol: str, seeds: str) -> list[Any]:
    """The runs that ended well. Synthetic inputs send some kernels astray, or on for ever."""
    lines = subprocess.run([emulator, f"--ir={module.path}", f"--inputs={seeds}", code, symbol],
                           capture_output=True, text=True).stdout.splitlines()
    return [found for found in map(json.loads, lines) if found["status"] == "ok"]


def count_executed(emulator: Path, module: Module, baseline: Listing,
                   listing: Listing) -> dict[str, tuple[Change, Change]]:
    """Instructions and scratch accesses, by symbol, for the kernels that run alike in both."""
    counts: dict[str, tuple[Change, Change]] = {}
    with tempfile.TemporaryDirectory() as folder:
        try:
            old_code, new_code = (link(module, side, Path(folder, name))
                                  for name, side in (("old", baseline), ("new", listing)))
        except BenchError as error:
            note(f"{module.source.path.name} is not executed: {error}")
            return counts
        for kernel in module.kernels:
            runs = emulate(emulator, module, old_code, kernel.symbol, SEEDS)
            if not runs:
                continue
            old = max(runs, key=lambda found: int(found["reached"]))
            new = emulate(emulator, module, new_code, kernel.symbol, str(old["inputs"]))
            if new and new[0]["digest"] == old["digest"]:
                counts[kernel.symbol] = ([old["instructions"], new[0]["instructions"]],
                                         [old["scratch_accesses"], new[0]["scratch_accesses"]])
            else:
                note(f"{kernel.label}: not counted, it does not end as its baseline does; "
                     "test/emulator/compare tells why")
    return counts
