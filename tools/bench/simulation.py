"""Simulates a kernel's final assembly on one SIMD. docs/benchmark.md says what it knows."""

import ctypes
import functools
import re
import tempfile
from array import array
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from assembly import Figures
from flow import FUNCTION, Body, Loop
from timing import timing_of, uses_and_defs
from toolchain import run

ISSUES_TO_SIMULATE, FEWEST_ROUNDS, MOST_ROUNDS = 150000, 3, 60
LONGEST_RETRY_LOOP = 40


@functools.cache
def simulator() -> Callable[..., float]:
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/simulator.so"
        run("cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("simulator.c"), "-o", library)
        function = ctypes.CDLL(library).simulate
    function.restype = ctypes.c_double
    return function


# Two listings of a kernel often share loops, and two guesses often share a trace.
@functools.lru_cache(256)
def steady_cycles(code: tuple[str, ...], cpu: str, level: str, waves: int, group: int) -> float:
    """The cycles for each time that one of the waves gets through the code."""
    if not code:
        return 0
    indices = {line: index for index, line in enumerate(dict.fromkeys(code))}
    table, operands = array("i"), array("i", [0])  # an empty array has no address
    for line in indices:
        uses, defs = uses_and_defs(line)
        table.extend((*timing_of(line, cpu, level), len(operands), len(uses), len(defs)))
        operands.extend(uses + defs)
    trace = array("i", map(indices.__getitem__, code))
    pointers = [ctypes.c_void_p(numbers.buffer_info()[0]) for numbers in (table, operands, trace)]
    rounds = max(FEWEST_ROUNDS, min(MOST_ROUNDS, ISSUES_TO_SIMULATE // (waves * len(code))))
    return simulator()(*pointers, len(code), waves, 1 if waves % group else group, rounds)


class Simulation:
    """In each method, `guess` is the trip count of the loops that have no known one."""

    def __init__(self, figures: Figures, body: Body, known_trips: Mapping[str, int]) -> None:
        self.figures, self.body = figures, body
        self.code = {loop: tuple(body.own_code(loop)) for loop in [FUNCTION, *body.loops]}
        self.trips = {loop: 1 if self.is_retry(loop) else known_trips.get(body.blocks[loop].ir_name)
                      for loop in body.loops}

    def is_retry(self, loop: Loop) -> bool:
        """A loop around a compare-and-swap, or a waterfall."""
        code = self.code[loop]
        return len(code) < LONGEST_RETRY_LOOP and bool(
            re.search(r"cmpswap|s_ff1|s_ctz|v_readfirstlane", " ".join(code)))

    def frequencies(self, trips: Callable[[Loop], int]) -> dict[Loop, int]:
        found = {FUNCTION: 1}
        for loop in self.body.loops:
            found[loop] = trips(loop) * found[self.body.blocks[loop].parent]
        return found

    def work(self, guess: int, level: str) -> Counter[int]:
        """The cycles that each unit is busy, which no number of waves can hide."""
        busy: Counter[int] = Counter()
        for loop, times in self.frequencies(lambda loop: self.trips[loop] or guess).items():
            timings = Counter(timing_of(line, self.figures.cpu, level) for line in self.code[loop])
            for timing, count in timings.items():
                busy[timing.unit] += times * count * timing.busy
                busy[timing.second_unit] += times * count * timing.second_busy
        return busy

    def cycles(self, guess: int, level: str, dynamic_lds: int) -> float:
        """For each wave. Two trips of a loop run in place, and the others cost its steady state."""
        def first_trips(loop: Loop) -> int:
            return min(self.trips[loop] or guess, 2 if self.body.blocks[loop].depth <= 2 else 1)

        conditions = self.figures.cpu, level, *self.figures.launch(dynamic_lds)
        total = steady_cycles(tuple(self.body.trace(first_trips)), *conditions)
        in_place = self.frequencies(first_trips)
        for loop, times in self.frequencies(lambda loop: self.trips[loop] or guess).items():
            if times > in_place[loop]:
                total += (times - in_place[loop]) * steady_cycles(self.code[loop], *conditions)
        return total
