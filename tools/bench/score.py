"""Judges a kernel's new code against its baseline, by the two listings alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from assembly import Listing
from flow import Body
from modules import Kernel
from simulation import Simulation
from timing import LEVELS, VALU, VMEM

TRIP_GUESSES = 8, 1000
GUESSES = [(trips, level) for trips in TRIP_GUESSES for level in LEVELS]
NOISE, CLEAR = 0.02, 0.05  # shares of the time, or of the work
COUNTS = "vgprs", "vspills", "sspills", "scratch", "instrs", "broken_runs"

Change = Sequence[int]  # the baseline's figure, and the new one


@dataclass(frozen=True)
class Score:
    waves: Change  # that can launch
    vgprs: Change
    vspills: Change
    sspills: Change
    scratch: Change
    instrs: Change
    broken_runs: Change
    time: float  # simulated, as a ratio: the mean over the guesses
    worst: float  # and the highest
    floor: float  # the time if the busiest unit never waited
    valu: float  # the vector unit's work, as a ratio
    failed: bool  # it did not compile or drew a warning, and then has the baseline's figures
    faster: bool
    slower: bool
    hurt: bool
    seconds: Sequence[float] = (0, 0)  # in stock llc, and in the contender
    executed: Change | None = None  # instructions in the emulator, if it runs there
    scratch_accesses: Change | None = None


def simulations(kernel: Kernel, listings: Sequence[Listing], is_cracker: bool) -> list[Simulation]:
    bodies = [Body(listing.functions, kernel.symbol) for listing in listings]
    for body in bodies if is_cracker else []:
        body.drop_match_paths()
    # A trip count that only one side could use would tilt the comparison.
    shared = set(kernel.trips).intersection(
        *({body.blocks[loop].ir_name for loop in body.loops} for body in bodies))
    trips = {header: kernel.trips[header] for header in shared}
    return [Simulation(listing.kernels[kernel.symbol], body, trips)
            for listing, body in zip(listings, bodies)]


def judge(kernel: Kernel, baseline: Listing, listing: Listing | None, is_cracker: bool) -> Score:
    before, after = simulations(kernel, [baseline, listing or baseline], is_cracker)
    old, new, sizes = before.figures, after.figures, kernel.dynamic_lds
    ratios = [max(after.cycles(*guess, size) / before.cycles(*guess, size) for size in sizes)
              for guess in GUESSES]
    time, worst = geometric_mean(ratios), max(ratios)
    floor = geometric_mean(max(1, *after.work(*guess).values()) / before.cycles(*guess, sizes[-1])
                           for guess in GUESSES)
    old_work, new_work = (side.work(max(TRIP_GUESSES), "l1") for side in (before, after))
    work = {unit: max(1, new_work[unit]) / max(1, old_work[unit]) for unit in (VALU, VMEM)}
    loses_by_work = (max(work.values()) > 1 + NOISE and
                     worst > 1 + (CLEAR if time < 1 - CLEAR else NOISE))
    waves = min(([old.launch(size)[0], new.launch(size)[0]] for size in sizes),
                key=lambda change: change[1] / change[0])
    counts = ([getattr(old, name), getattr(new, name)] for name in COUNTS)
    vgprs, vspills, sspills, scratch, instrs, broken_runs = counts
    return Score(waves, vgprs, vspills, sspills, scratch, instrs, broken_runs, time, worst, floor,
                 work[VALU], failed=not listing, faster=time < 1 - NOISE,
                 slower=time > 1 + CLEAR or loses_by_work,
                 hurt=not listing or new.vspills > old.vspills or new.scratch > old.scratch or
                 (waves[1] < waves[0] and new.scratch == old.scratch))
