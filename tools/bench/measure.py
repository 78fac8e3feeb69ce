"""Compiles the modules with given flags, scores the results, and remembers them."""

import functools
import hashlib
import json
import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from assembly import Listing
from console import Exhibit, Table, in_parallel, note
from executed import count_executed
from modules import Module
from score import Score, judge
from simulation import simulator
from toolchain import BenchError, llvm, run, run_llc, write_whole

Flags = tuple[str, ...]
Run = dict[str, Score]  # by label
Contenders = Mapping[str, Flags | None]  # None is the baseline itself
Value = TypeVar("Value")


@dataclass(frozen=True)
class Remark:
    kind: str
    name: str
    function: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class Compilation:
    listing: Listing  # empty if llc failed
    seconds: float
    warnings: str  # Spillway's
    remarks: list[Remark]

    def went_well(self, symbol: str) -> bool:
        """A warning that names no kernel counts against all."""
        blamed = {other for other in self.listing.kernels
                  if re.search(rf"\b{re.escape(other)}\b", self.warnings)}
        return symbol in self.listing.kernels and not (
            symbol in blamed if blamed else self.warnings)


def read_remarks(record: str) -> list[Remark]:
    remarks = []
    for kind, text in re.findall(r"^--- !(\w+)\n(.*?)^\.\.\.$", record, re.M | re.S):
        fields, arguments = (dict(re.findall(rf"^{indent}(\w+): +'?(.*?)'?$", text, re.M))
                             for indent in ("", "  - "))
        remarks.append(Remark(kind, fields["Name"], fields["Function"], arguments))
    return remarks


def compile_module(module: Module, flags: Flags, recorded_pass: str = "") -> Compilation:
    with tempfile.TemporaryDirectory() as folder:
        out, record = Path(folder, "out.s"), Path(folder, "remarks.yaml")
        recording = [f"-pass-remarks-output={record}", f"-pass-remarks-filter=^{recorded_pass}$"]
        if any(flag.startswith("-load=") for flag in flags):
            recording.append("-spillway-advice=false")
        outcome = run_llc(f"-mcpu={module.cpu}", *flags, *recording * bool(recorded_pass),
                          module.path, "-o", out)
        if outcome.error:
            note(f"{module.source.path.name} {' '.join(flags)}: {outcome.error}")
            return Compilation(Listing(""), outcome.seconds, "", [])
        return Compilation(
            Listing(out.read_text(errors="replace")), outcome.seconds,
            "\n".join(re.findall(r".*warning: .*spillway: .*", outcome.log)),
            read_remarks(record.read_text(errors="replace")) if recorded_pass else [])


@functools.cache
def measuring_version() -> bytes:
    """Changes whenever a stored result may no longer hold."""
    sources = sorted(path for kind in ("*.py", "*.c") for path in Path(__file__).parent.glob(kind))
    return run(llvm("llc"), "--version").encode() + b"".join(map(Path.read_bytes, sources))


def stored(cache: Path, question: object, compute: Callable[[], Any]) -> Any:
    """For what depends on LLVM alone: computes JSON data once, and keeps it on disk.

    None is a failure, perhaps an interrupted run, and is not kept.
    """
    key = hashlib.sha256(measuring_version() + repr(question).encode())
    path = cache / "results" / f"{key.hexdigest()[:32]}.json"
    if not path.exists():
        data = compute()
        if data is None:
            return None
        write_whole(path, json.dumps(data).encode())
    return json.loads(path.read_bytes())


def score_module(contenders: Contenders, module: Module,
                 emulator: Path | None = None) -> dict[str, dict[str, Score]]:
    """By label and contender. They run side by side, so that times compare on a noisy machine."""
    source, stock = module.source, compile_module(module, ())
    baseline = (Listing(source.path.with_suffix(".s").read_text(errors="replace"))
                if source.has_own_code else stock.listing)
    kernels = [kernel for kernel in module.kernels if kernel.symbol in baseline.kernels]
    scores: dict[str, dict[str, Score]] = {kernel.label: {} for kernel in kernels}
    for name, flags in contenders.items():
        new = compile_module(module, flags) if flags else stock
        new = replace(new, listing=baseline) if flags is None else new
        counts = (count_executed(emulator, module, baseline, new.listing)
                  if emulator and kernels and new.listing.kernels else {})
        for kernel in kernels:
            score = judge(kernel, baseline, new.listing if new.went_well(kernel.symbol) else None,
                          is_cracker="hashcat" in source.path.name)
            executed, scratch_accesses = counts.get(kernel.symbol, (None, None))
            scores[kernel.label][name] = replace(
                score, seconds=[side.seconds / len(kernels) for side in (stock, new)],
                executed=executed, scratch_accesses=scratch_accesses)
    return scores


def stored_scores(cache: Path, contenders: Contenders,
                  module: Module) -> dict[str, dict[str, Score]]:
    source = module.source
    own_code = source.has_own_code and source.path.with_suffix(".s").read_bytes()
    rows = stored(cache, (contenders, module, own_code), lambda: {
        label: {name: asdict(score) for name, score in scores.items()}
        for label, scores in score_module(contenders, module).items()} or None)
    return {label: {name: Score(**fields) for name, fields in scores.items()}
            for label, scores in (rows or {}).items()}


class Bench:
    def __init__(self, plugin: Flags, emulator: Path, cache: Path, jobs: int) -> None:
        self.plugin = plugin  # llc's flags that load and set up Spillway
        self.emulator = emulator
        self.cache = cache
        self.jobs = jobs
        self.modules: list[Module] = []
        self.exhibits: dict[str, Exhibit] = {}
        self.details: dict[str, object] = {}  # the figures of each kernel, for --json

    def show(self, name: str, title: str, table: Table) -> None:
        self.exhibits[name] = Exhibit(title, table)
        self.exhibits[name].print()

    def each(self, title: str, work: Callable[[Module], Mapping[str, Value]]) -> dict[str, Value]:
        """Joins what `work` finds in each module, by label."""
        results = in_parallel(title, work, self.modules, self.jobs)
        return {label: value for result in results for label, value in result.items()}

    def by_suite(self, values: Mapping[str, Value]) -> dict[str, dict[str, Value]]:
        suites: dict[str, dict[str, Value]] = {}
        for module in self.modules:
            for label in (kernel.label for kernel in module.kernels if kernel.label in values):
                suites.setdefault(module.source.suite, {})[label] = values[label]
        return suites

    def score(self, title: str, contenders: Contenders, execute: bool = False) -> dict[str, Run]:
        simulator()  # built once, ahead of the workers
        if any(flags and self.plugin[0] in flags for flags in contenders.values()):
            work = functools.partial(score_module, contenders,
                                     emulator=self.emulator if execute else None)
        else:
            work = functools.partial(stored_scores, self.cache, contenders)
        scores = self.each(title, work)
        runs = {name: {label: row[name] for label, row in scores.items()} for name in contenders}
        self.details |= {name: {label: asdict(score) for label, score in run.items()}
                         for name, run in runs.items()}
        return runs

    @functools.cached_property
    def ours(self) -> Run:
        ours = self.score("stock LLVM and Spillway", dict(ours=self.plugin), execute=True)["ours"]
        for kernel in (kernel for module in self.modules for kernel in module.kernels):
            if kernel.label not in ours:
                note(f"{kernel.label}: left out, its baseline has no figures")
        if not ours:
            raise BenchError("none of the kernels has a baseline with figures")
        return ours
