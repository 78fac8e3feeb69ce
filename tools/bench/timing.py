"""What each line of assembly costs in the simulator."""

import functools
import re
from typing import NamedTuple

NO_UNIT, VALU, SALU, MATRIX, LDS, VMEM, SMEM, TRANS = range(8)
NONE = -1  # as a counter, and as a wait
VECTOR_COUNTER, LDS_COUNTER, SCALAR_COUNTER = range(3)  # before gfx12 the last two are one


class Level(NamedTuple):
    """Where a kernel's data lies. An MI210 measures 125, 240 and 574 cycles for a vector load,
    and 1.6 TB/s over 416 SIMDs."""
    vector_latency: int
    scratch_latency: int
    scalar_latency: int
    transfer: int  # the cycles that a SIMD's share of the bandwidth needs for 256 bytes


LEVELS = dict(l1=Level(120, 120, 40, 16), l2=Level(320, 220, 60, 40),
              dram=Level(750, 320, 100, 100))


class Timing(NamedTuple):
    """In cycles. simulator.c's Instr has the same fields."""
    unit: int = NO_UNIT
    busy: int = 0
    second_unit: int = NO_UNIT
    second_busy: int = 0
    issue: int = 0  # until the wave can go on
    result: int = 0  # until another instruction can read it
    counter: int = NONE
    latency: int = 0  # until the counter falls
    vector_wait: int = NONE  # the accesses that may stay in flight
    lds_wait: int = NONE
    scalar_wait: int = NONE
    is_barrier: bool = False
    is_matrix: bool = False


REGISTER = re.compile(r"\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])|\b(vcc|exec)")
FIRST_REGISTER = dict(v=0, a=256, s=512, vcc=700, exec=701)
TRANSCENDENTAL = r"v_(rcp|rsq|sqrt|exp|log|sin|cos)_"
VECTOR_MEMORY = r"(global|flat|buffer|scratch|image|tbuffer)_(load|store|atomic|sample)"
SLOW_F64 = ("gfx900", "gfx906", "gfx908")
BUFFER_SCRATCH = (*SLOW_F64, "gfx90a")


def is_rdna(cpu: str) -> bool:
    return cpu.startswith("gfx1")


def issue_slot(cpu: str) -> int:
    return 1 if is_rdna(cpu) else 4


def registers(operands: list[str]) -> list[int]:
    found: list[int] = []
    for file, single, low, high, special in REGISTER.findall(" ".join(operands)):
        first = FIRST_REGISTER[file or special]
        found += range(first + int(single or low or 0), first + int(single or high or 0) + 1)
    return found


@functools.lru_cache(1 << 18)
def uses_and_defs(line: str) -> tuple[list[int], list[int]]:
    uses: list[int] = []
    defs: list[int] = []
    for half in line.split(" :: "):  # dual issue
        opcode, _, rest = half.partition(" ")
        operands = rest.split(", ")
        written = (0 if re.search(r"store|ds_write|s_cmp|s_bitcmp|branch|s_wait|s_delay", opcode)
                   else 2 if re.search(r"_co_|mad_[ui]64|div_scale", opcode) else 1)
        results = registers(operands[:written])
        defs += results
        uses += registers(operands[written:])
        if re.search(r"fmac|v_mac|dot\dc", opcode):
            uses += results
    return uses, defs


def words_moved(opcode: str) -> int:
    size = re.search(r"dwordx(\d+)|_[biuf](\d+)", opcode)
    if opcode.startswith("image"):
        words = 4
    else:
        words = 1 if not size else int(size[1]) if size[1] else max(1, int(size[2]) // 32)
    return words * (2 if re.search(r"(read|write)2|2addr", opcode) else 1)


def valu_slots(opcode: str, cpu: str) -> int:
    rdna, old = is_rdna(cpu), cpu in SLOW_F64
    if re.match(r"v_(rcp|rsq|sqrt)_f64", opcode):
        return 32 if rdna else 8 if old else 4
    if "f64" in opcode:
        return 16 if rdna else 2 if old else 1
    if re.match(TRANSCENDENTAL, opcode):
        return 4
    if not rdna and not old:
        return 1
    if re.match(r"v_(mul_(lo|hi)_[ui]32|mad_(co_)?[ui]64)", opcode):
        return 4
    return 2 if re.match(r"v_(lsh[lr]rev_b64|ashrrev_i64|cmp.*_[ui]64)", opcode) else 1


def matrix_cycles(opcode: str, cpu: str) -> int:
    if is_rdna(cpu):
        narrow = re.search("iu[48]|[fb][pf]8", opcode)
        return 32 if cpu.startswith("gfx11") else 8 if narrow else 16
    rows = int(re.findall(r"(\d+)x", opcode)[0])
    half_rate = cpu in ("gfx908", "gfx90a") or re.search("f(32|64)$", opcode)
    return max(rows, 8) * (2 if half_rate else 1)


def wait_timing(opcode: str, operand: str) -> Timing:
    if opcode == "s_waitcnt":
        counts = dict(re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", operand))
        return Timing(vector_wait=int(counts.get("vmcnt", NONE)),
                      lds_wait=int(counts.get("lgkmcnt", NONE)))
    if opcode in ("s_wait_loadcnt_dscnt", "s_wait_storecnt_dscnt"):
        return Timing(vector_wait=int(operand, 0) >> 8 if "load" in opcode else NONE,
                      lds_wait=int(operand, 0) & 63)
    if opcode in ("s_wait_loadcnt", "s_wait_samplecnt"):
        return Timing(vector_wait=int(operand, 0))
    if opcode == "s_wait_dscnt":
        return Timing(lds_wait=int(operand, 0))
    return Timing(scalar_wait=int(operand, 0)) if opcode == "s_wait_kmcnt" else Timing()


def scalar_timing(opcode: str, operand: str, cpu: str, level: str) -> Timing:
    slot = issue_slot(cpu)
    if opcode in ("s_delay_alu", "s_clause", "s_wait_alu"):
        return Timing()
    if re.match("s_wait|s_endpgm", opcode):
        return wait_timing(opcode, operand)._replace(issue=slot)
    if opcode == "s_nop":
        return Timing(issue=slot * (int(operand, 0) + 1))
    if opcode in ("s_barrier", "s_barrier_wait"):
        return Timing(issue=16, is_barrier=True)
    if "branch" in opcode:
        return Timing(issue=16 if opcode == "s_branch" and not is_rdna(cpu) else 8)
    if re.match(r"s_(buffer_)?load", opcode):
        return Timing(SMEM, slot * max(1, words_moved(opcode) // 4), issue=slot,
                      counter=SCALAR_COUNTER if cpu.startswith("gfx12") else LDS_COUNTER,
                      latency=LEVELS[level].scalar_latency)
    return Timing(SALU, slot, issue=slot, result=2 if is_rdna(cpu) else 0)


def vector_timing(opcode: str, cpu: str) -> Timing:
    slot, rdna = issue_slot(cpu), is_rdna(cpu)
    if re.match(r"v_(mfma|smfmac|wmma|swmmac)", opcode):
        busy = matrix_cycles(opcode, cpu)
        return Timing(MATRIX, busy, VALU, busy if rdna else slot, issue=slot,
                      result=busy + 3 * slot, is_matrix=True)
    if rdna and re.match(TRANSCENDENTAL + "(?!f64)", opcode):
        return Timing(TRANS, 4, VALU, 1, issue=slot, result=10)
    busy = slot * valu_slots(opcode, cpu)
    return Timing(VALU, busy, issue=busy, result=4 + busy if rdna else 0)


def memory_timing(opcode: str, cpu: str, level: str) -> Timing:
    words, rdna = words_moved(opcode), is_rdna(cpu)
    if opcode.startswith("ds_"):  # 128 bytes a cycle for each CU
        busy = words * (2 if rdna else 8)
        return Timing(LDS, busy, issue=issue_slot(cpu), counter=LDS_COUNTER, latency=64 + busy // 4)
    scratch = opcode.startswith(("scratch", "buffer") if cpu in BUFFER_SCRATCH else "scratch")
    busy = words * LEVELS["l2" if scratch and level == "dram" else level].transfer
    if rdna:
        busy = max(4, busy // (8 if level == "l1" else 2))
    latency = LEVELS[level].scratch_latency if scratch else LEVELS[level].vector_latency
    return Timing(VMEM, busy, issue=issue_slot(cpu), latency=latency + 4 * words,
                  counter=NONE if rdna and "store" in opcode else VECTOR_COUNTER)


@functools.cache
def opcode_timing(opcode: str, operand: str, cpu: str, level: str) -> Timing:
    if opcode.startswith("s_"):
        return scalar_timing(opcode, operand, cpu, level)
    if opcode.startswith("v_"):
        return vector_timing(opcode, cpu)
    if opcode.startswith("ds_") or re.match(VECTOR_MEMORY, opcode):
        return memory_timing(opcode, cpu, level)
    return Timing(issue=issue_slot(cpu))


def timing_of(line: str, cpu: str, level: str) -> Timing:
    opcode, _, operand = line.partition(" ")
    return opcode_timing(opcode, operand if opcode.startswith(("s_wait", "s_nop")) else "", cpu,
                         level)
