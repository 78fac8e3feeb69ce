"""Builds the real kernels as bitcode, one kernel a file, and keeps them for the next run."""

import hashlib
import re
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from console import in_parallel
from modules import kernel_symbols
from recipes import RECIPES, clang_flags
from toolchain import BenchError, Word, llvm, run

TRITON_KERNELS = """attention-128-64-128-4-2 attention-128-64-64-4-3 attention-256-64-128-8-2
    attention-64-32-128-4-0 attention-128-128-64-4-0 matmul-256-256-64-8-2 matmul-128-128-64-4-3
    matmul-128-256-32-4-2 matmul-128-128-32-4-0 matmul-64-128-64-4-0""".split()


@dataclass(frozen=True)
class Unit:
    """One row of kernels.txt, for one processor."""
    cpu: str
    name: str
    recipe: str
    source: str
    keep: str
    flags: list[str]
    folder: Path  # exists once the unit is built


def read_units(listing: Path, cpus: list[str], cache: Path) -> list[Unit]:
    units = []
    for number, row in enumerate(listing.read_text("utf-8-sig").splitlines(), 1):
        if not row.strip() or row.startswith("#"):
            continue
        try:
            name, recipe, source, keep, *flags = shlex.split(row)
        except ValueError as error:
            raise BenchError(f"{listing}:{number}: expected a unit, a recipe, a source and "
                             "the kernels to keep") from error
        if recipe not in RECIPES:
            raise BenchError(f"{listing}:{number}: unknown recipe '{recipe}'")
        version = hashlib.sha256(row.encode()).hexdigest()[:8]
        units += [Unit(cpu, name, recipe, source, keep, flags,
                       cache / "kernels" / cpu / f"{name}-{version}") for cpu in cpus]
    return units


def build_unit(unit: Unit, flags: list[Word]) -> None:
    ir = run(llvm("clang"), *unit.flags, *flags, "-S", "-emit-llvm", "-o", "-")
    unit.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=unit.folder.parent) as scratch:
        out = Path(scratch, "unit")
        out.mkdir()
        for index, symbol in enumerate(kernel_symbols(ir)):
            short = f"k{index}" if symbol.startswith("_Z") else symbol
            if re.search(unit.keep, short):
                run(llvm("opt"), "-passes=internalize,globaldce",
                    f"-internalize-public-api-list={symbol}", "-o", out / f"{unit.name}.{short}.bc",
                    stdin=ir)
        out.rename(unit.folder)


def debian_kernels(listing: Path, cpus: list[str], cache: Path, jobs: int) -> dict[str, Path]:
    units = read_units(listing, cpus, cache)
    missing = [(unit, clang_flags(cache / "packages", unit.recipe, unit.source, unit.cpu))
               for unit in units if not unit.folder.exists()]
    in_parallel("building the kernels", lambda job: build_unit(*job), missing, jobs)
    return dict(sorted((f"{unit.cpu}/{path.stem}", path)
                       for unit in units for path in unit.folder.glob("*.bc")))


def triton_kernels(python: str, cache: Path, jobs: int) -> dict[str, Path]:
    def build(path: Path) -> None:
        ir = run(python, Path(__file__).with_name("triton_kernels.py"), path.stem)
        path.parent.mkdir(parents=True, exist_ok=True)
        run(llvm("opt"), "-mcpu=gfx942", "-o", path.with_suffix(".part"), stdin=ir)
        path.with_suffix(".part").rename(path)

    files = {f"triton/{name}": cache / "kernels/triton" / f"{name}.bc" for name in TRITON_KERNELS}
    missing = [path for path in files.values() if not path.exists()]
    in_parallel("building Triton's kernels", build, missing, jobs)
    return files
