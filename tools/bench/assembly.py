"""Reads each kernel's figures from llc's assembly."""

import re
from dataclasses import dataclass

from timing import is_rdna

LOADS = {"scalar": r"s_(buffer_|scratch_)?load", "vector": r"(global|flat|t?buffer|scratch)_load"}
SIMDS = 4  # that share the LDS, and among which a group's waves are spread
METADATA = dict(vgprs="vgpr_count", sgprs="sgpr_count", vspills="vgpr_spill_count",
                sspills="sgpr_spill_count", scratch="private_segment_fixed_size",
                lds="group_segment_fixed_size", group_size="max_flat_workgroup_size",
                wave_size="wavefront_size")


def divide_up(number: int, divisor: int) -> int:
    return -(-number // divisor)


def round_up(number: int, step: int) -> int:
    return divide_up(number, step) * step


@dataclass(frozen=True)
class Figures:
    cpu: str
    occupancy: int  # as LLVM states it
    vgprs: int
    sgprs: int
    vspills: int
    sspills: int
    scratch: int
    lds: int
    group_size: int
    wave_size: int
    instrs: int
    broken_runs: int
    long_jumps: int

    def launch(self, dynamic_lds: int) -> tuple[int, int]:
        """The waves on a SIMD, in whole groups and with all LDS, and how many form one group."""
        waves, group_waves = self.occupancy, divide_up(self.group_size, self.wave_size)
        if not is_rdna(self.cpu):  # LLVM 22 leaves out the SGPR granule and the trap handler
            waves = min(waves, 800 // (round_up(self.sgprs, 16) + 16))
        groups = waves * SIMDS // group_waves
        if self.lds + dynamic_lds:
            size, granule = ((160 << 10, 1280) if self.cpu == "gfx950" else
                             (128 << 10 if is_rdna(self.cpu) else 64 << 10, 512))
            groups = min(groups, size // round_up(self.lds + dynamic_lds, granule))
        return divide_up(max(1, groups) * group_waves, SIMDS), max(1, group_waves // SIMDS)


def count_broken_runs(opcodes: list[str]) -> int:
    """Where XNACK forbids one clause, LLVM puts an s_nop between two loads of the same kind."""
    text = "\n".join(opcodes)
    return sum(len(re.findall(rf"^{load}\w*\n(s_nop\n)+(?={load})", text, re.M))
               for load in LOADS.values())


class Listing:
    """The code of every function and the figures of every kernel, by their symbols."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.functions: dict[str, str] = {}
        self.kernels: dict[str, Figures] = {}
        cpu = "".join(re.findall(r'amdgcn_target ".*(gfx[\w-]+)', text)[:1])
        symbols = [name.strip('"') for name in re.findall(r"\.amdhsa_kernel (.+)", text)]
        entries = text.rpartition("\namdhsa.kernels:")[2].split("\n  - ")[1:]
        metadata = dict(zip(symbols, entries))  # they are in the same order
        pieces = re.split(r'\n\t\.type\t"?(.+?)"?,@function', text)
        for symbol, piece in zip(pieces[1::2], pieces[2::2]):
            code, _, comments = piece.partition(".Lfunc_end")
            self.functions[symbol] = code
            # With calls to unknown code the occupancy is a formula that the assembler solves.
            occupancy = re.search(r"; Occupancy: (\d+)", comments)
            if symbol not in metadata or not occupancy:
                continue
            opcodes = re.findall(r"^\t([a-z]\w*)", code, re.M)
            self.kernels[symbol] = Figures(
                cpu, int(occupancy[1]), instrs=len(opcodes), broken_runs=count_broken_runs(opcodes),
                long_jumps=len(re.findall(r"^\.Lpost_getpc\d+:", code, re.M)),
                **{name: int(re.findall(rf"\.{key}:\s+(\d+)", metadata[symbol])[0])
                   for name, key in METADATA.items()})

    def assembler_flags(self) -> list[str]:
        """The assembler insists on being told what the listing states."""
        target = "".join(re.findall(r"amdgcn_target (.*)", self.text))
        flags = [f"-mattr={sign}{name}" for name, sign in re.findall(r":(\w+)([+-])", target)]
        return flags + ["-mattr=+wavefrontsize64"] * any(
            figures.wave_size == 64 for figures in self.kernels.values())
