"""Reads each kernel's figures from llc's assembly."""

import re
from dataclasses import dataclass

from cycles import estimate

LOADS = {"scalar": r"s_(buffer_|scratch_)?load", "vector": r"(global|flat|t?buffer|scratch)_load"}


@dataclass(frozen=True)
class Figures:
    waves: int
    vgprs: int
    vspills: int
    sspills: int
    instrs: int
    cycles: float
    broken_runs: int
    long_jumps: int


def count_broken_runs(opcodes: list[str]) -> int:
    """Where XNACK forbids one clause, LLVM puts an s_nop between two loads of the same kind."""
    text = "\n".join(opcodes)
    return sum(len(re.findall(rf"^{load}\w*\n(s_nop\n)+(?={load})", text, re.M))
               for load in LOADS.values())


def number(key: str, text: str) -> int:
    return int(re.findall(rf"{key}:\s+(\d+)", text)[0])


def read_figures(text: str) -> dict[str, Figures]:
    """The figures of every kernel, by its symbol."""
    rdna = bool(re.search(r'amdgcn_target ".*gfx1\d{3}', text))
    symbols = [name.strip('"') for name in re.findall(r"\.amdhsa_kernel (.+)", text)]
    entries = text.rpartition("\namdhsa.kernels:")[2].split("\n  - ")[1:]  # in the same order
    figures = {}
    for symbol, metadata in zip(symbols, entries):
        rest = re.split(rf'\n"?{re.escape(symbol)}"?:', text, maxsplit=1)[1]
        body = rest.partition(".Lfunc_end")[0]
        # With calls to unknown code the occupancy is a formula, which only the assembler solves.
        occupancy = re.findall(r"; Occupancy: (\d*)", rest)[0]
        if not occupancy:
            continue
        opcodes = re.findall(r"^\t([a-z]\w*)", body, re.M)
        figures[symbol] = Figures(
            waves=int(occupancy), vgprs=number(r"\.vgpr_count", metadata),
            vspills=number(r"\.vgpr_spill_count", metadata),
            sspills=number(r"\.sgpr_spill_count", metadata), instrs=len(opcodes),
            cycles=estimate(body, int(occupancy), rdna), broken_runs=count_broken_runs(opcodes),
            long_jumps=len(re.findall(r"^\.Lpost_getpc\d+:", body, re.M)))
    return figures
