"""A model of a kernel's running time, from its final assembly. It is no measurement."""

import re

UNITS = [(r"s_(buffer_)?load", "smem"), (r"s_", "salu"), (r"v_(mfma|wmma)", "matrix"),
         (r"v_", "valu"), (r"ds_", "lds"), (r"(global|flat|buffer|scratch|image)_", "vmem")]
BUSY = {"matrix": 8, "vmem": 4, "lds": 2}  # issue slots for which one instruction holds its unit
LATENCY = {"vmem": 320, "smem": 100, "lds": 64}
TRIPS = 8


def estimate(body: str, waves: int, rdna: bool) -> float:
    """Cycles of one SIMD per finished wave.

    One wave is walked in order, waiting where s_waitcnt says, each loop taken TRIPS times.
    Mean-value analysis then shares the units among `waves` such waves. Caches and real trip counts
    are unknown.
    """
    issue = 1 if rdna else 4
    demand = {unit: 0.0 for _, unit in UNITS}
    pending: dict[str, list[int]] = {"vmcnt": [], "lgkmcnt": []}
    clock, alone, weight, head = 0, 0.0, 1, False
    for line in body.splitlines():
        if re.match(r"\.LBB|; %bb", line):
            weight, head = 1, True
        if head and (depth := re.search(r"(?:in Loop:|Loop Header:).* Depth=(\d+)", line)):
            weight = TRIPS ** min(int(depth[1]), 3)
        word = re.match(r"\t([a-z]\w+)", line)
        if not word:
            continue
        unit = next((unit for pattern, unit in UNITS if re.match(pattern, word[1])), None)
        if not unit:
            continue
        head, before = False, clock
        if word[1] == "s_waitcnt":
            for counter, left in re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", line):
                while len(pending[counter]) > int(left):
                    clock = max(clock, pending[counter].pop(0))
        elif word[1] not in ("s_delay_alu", "s_clause"):
            clock += issue
            demand[unit] += weight * issue * BUSY.get(unit, 1)
            if unit in LATENCY and not (rdna and unit == "vmem" and "store" in word[1]):
                pending["vmcnt" if unit == "vmem" else "lgkmcnt"].append(clock + LATENCY[unit])
        alone += weight * (clock - before)
    idle = max(0.0, alone - sum(demand.values()))
    queue = dict.fromkeys(demand, 0.0)
    for count in range(1, waves + 1):
        stay = {unit: need * (1 + queue[unit]) for unit, need in demand.items()}
        rate = count / (idle + sum(stay.values()))
        queue = {unit: rate * time for unit, time in stay.items()}
    return 1 / rate
