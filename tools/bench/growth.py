"""The section on how compile time and memory grow with a kernel's size."""

import functools
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from console import in_parallel
from measure import Bench, Flags
from shapes import generate
from toolchain import BenchError, run_llc

SIZES = dict(block=1000, regions=500, blocks=300, invariants=800, memory=150)
FACTOR = 10


@dataclass(frozen=True)
class Cost:
    llvm: float  # CPU seconds in the machine scheduler of stock llc
    ours: float
    extra_mib: float  # peak memory above stock llc's


def seconds_in(log: str, name: str) -> float:
    """Sums the rows of -time-passes that start with `name`."""
    table = log.partition("Pass execution timing report")[2].partition(" Total\n")[0]
    # The last two columns are user plus system time, and wall time.
    cell = r"([\d.]+) \( *[\d.]+%\) +"
    return sum(float(cpu) for cpu, _ in re.findall(cell + cell + re.escape(name), table))


def measure_cost(plugin: Flags, case: tuple[str, int]) -> Cost:
    shape, size = case
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"{shape}.ll")
        source.write_text(generate(shape, size))
        stock, ours = (run_llc("-mcpu=gfx90a", "-time-passes", *flags, source, limit=3600)
                       for flags in ((), plugin))
    if stock.error or ours.error:
        raise BenchError(f"{shape} at size {size}: {stock.error or ours.error}")
    return Cost(seconds_in(stock.log, "Machine Instruction Scheduler"),
                seconds_in(ours.log, "Spillway"), ours.peak_mib - stock.peak_mib)


def ratio(top: float, bottom: float) -> float | None:
    return round(top / bottom, 2) if bottom > 0 else None


def growth_section(bench: Bench, sizes: dict[str, int]) -> None:
    cases = [(shape, size * scale) for shape, size in sizes.items() for scale in (1, FACTOR)]
    # One at a time, since neighbours would disturb the times.
    costs = in_parallel("growth", functools.partial(measure_cost, bench.plugin), cases, 1)
    table = {
        shape: dict(n=size, llvm_n=round(small.llvm, 3), llvm_10n=round(large.llvm, 3),
                    llvm_growth=ratio(large.llvm, small.llvm), ours_n=round(small.ours, 3),
                    ours_10n=round(large.ours, 3), ours_growth=ratio(large.ours, small.ours),
                    ours_over_llvm=ratio(large.ours, large.llvm),
                    mib_n=round(small.extra_mib, 1), mib_10n=round(large.extra_mib, 1))
        for (shape, size), small, large in zip(sizes.items(), costs[::2], costs[1::2])}
    bench.show("growth", "Seconds in LLVM's scheduler and in Spillway at sizes N and 10N, "
               "and peak MiB above stock llc", table)
