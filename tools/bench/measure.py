"""Compiles the modules with given flags, and remembers the results."""

import functools
import hashlib
import json
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from assembly import Figures, read_figures
from console import in_parallel, note
from modules import Module
from toolchain import BenchError, llvm, run, run_llc

Flags = tuple[str, ...]


@dataclass(frozen=True)
class Result(Figures):
    seconds: float  # the kernel's equal share of llc's time on its file
    put_back: bool  # Spillway gave a warning
    pair_secured: bool  # by Spillway, for long jumps; known only under RECORD_PAIRS


Run = dict[str, Result]  # by label; a kernel that did not compile is absent
RECORD_PAIRS = "-pass-remarks-filter=spillway-long-branch"


def compile_module(module: Module, flags: Flags) -> Run:
    """The results of all the module's kernels, by symbol."""
    with tempfile.TemporaryDirectory() as folder:
        out, record = Path(folder, "out.s"), Path(folder, "remarks.yaml")
        record.touch()
        recording = [f"-pass-remarks-output={record}"] * (RECORD_PAIRS in flags)
        outcome = run_llc(f"-mcpu={module.cpu}", *flags, *recording, module.path, "-o", out)
        if outcome.error:
            note(f"{module.path.name} {' '.join(flags)}: {outcome.error}")
            return {}
        kernels = read_figures(out.read_text(errors="replace"))
        secured = re.findall(r"^--- !Passed\n(?:.*\n)*?Function: +'?(.*?)'?$",
                             record.read_text(errors="replace"), re.M)
    warnings = "\n".join(re.findall(r".*warning: .*spillway: .*", outcome.log))
    blamed = [symbol for symbol in kernels if re.search(rf"\b{re.escape(symbol)}\b", warnings)]
    return {symbol: Result(**asdict(figures), seconds=outcome.seconds / len(kernels),
                           put_back=symbol in blamed if blamed else bool(warnings),
                           pair_secured=symbol in secured)
            for symbol, figures in kernels.items()}


@functools.cache
def measuring_version() -> bytes:
    """Changes whenever a stored result may no longer hold."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return run(llvm("llc"), "--version").encode() + b"".join(map(Path.read_bytes, sources))


class Bench:
    def __init__(self, plugin: Flags, cache: Path, jobs: int) -> None:
        self.plugin = plugin  # llc's flags that load and set up Spillway
        self.cache = cache
        self.jobs = jobs
        self.modules: list[Module] = []
        self.stock: Run = {}
        self.ours: Run = {}

    def stored(self, module: Module, flags: Flags, compute: Callable[[], Any]) -> Any:
        """For what depends on LLVM alone: computes JSON data once, and keeps it on disk.

        None is a failure, perhaps an interrupted run, and is not kept.
        """
        key = hashlib.sha256(measuring_version() + repr((module.cpu, flags)).encode() +
                             module.path.read_bytes())
        path = self.cache / "results" / f"{key.hexdigest()[:32]}.json"
        if not path.exists():
            data = compute()
            if data is None:
                return None
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
                json.dump(data, file)
            Path(file.name).replace(path)
        return json.loads(path.read_text())

    def by_label(self, results: Sequence[Run]) -> Run:
        return {label: found[symbol] for module, found in zip(self.modules, results)
                for symbol, label in module.kernels if symbol in found}

    def run_stock(self, title: str, *flags: str) -> Run:
        def work(module: Module) -> Run:
            rows = self.stored(module, flags, lambda: {
                symbol: asdict(result) for symbol, result in compile_module(module, flags).items()
            } or None)
            return {symbol: Result(**row) for symbol, row in (rows or {}).items()}

        return self.by_label(in_parallel(title, work, self.modules, self.jobs))

    def run_ours(self, title: str, *flags: str) -> Run:
        work = functools.partial(compile_module, flags=self.plugin + flags)
        return self.by_label(in_parallel(title, work, self.modules, self.jobs))

    def compare(self) -> None:
        """Fills `stock` and `ours`, side by side so that times compare on a noisy machine."""
        if self.stock:
            return
        both = in_parallel("stock LLVM and Spillway", lambda module: [
            compile_module(module, flags) for flags in ((), self.plugin)], self.modules, self.jobs)
        self.stock, self.ours = map(self.by_label, zip(*both))
        for label in (label for module in self.modules for _, label in module.kernels):
            if label not in self.stock:
                note(f"{label}: left out, stock LLVM gives no figures for it")
        if not self.stock:
            raise BenchError("stock LLVM gives figures for none of the kernels")
