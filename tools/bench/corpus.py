"""Builds the real kernels as bitcode, one kernel a file, and keeps them for the next run."""

import functools
import hashlib
import json
import re
import shlex
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import hip
from console import in_parallel
from modules import Source, files_under, kernel_symbols
from recipes import RECIPES, clang_flags
from toolchain import BenchError, Word, llvm, run, write_whole

HERE = Path(__file__).resolve().parent
SUITES = dict(debian="Debian's kernels", hip="ggml and GROMACS", triton="Triton")
GROMACS_LDS = 1540  # the most that its launches ask for; ggml's sizes are left unknown
SMALLEST_KERNEL = 400  # lines of IR; a template that the processor lacks is a stub
TRITON_KERNELS = """attention-128-64-128-4-2 attention-128-64-64-4-3 attention-256-64-128-8-2
    attention-64-32-128-4-0 attention-128-128-64-4-0 matmul-256-256-64-8-2 matmul-128-128-64-4-3
    matmul-128-256-32-4-2 matmul-128-128-32-4-0 matmul-64-128-64-4-0""".split()


@dataclass(frozen=True)
class Unit:
    """One row of a list of kernels, for one processor."""
    name: str
    cpu: str
    recipe: str
    source: str
    keep: str
    rest: list[str]
    folder: Path  # exists once the unit is built


def read_rows(listing: Path, expected: str, least: int) -> Iterator[tuple[str, str, list[str]]]:
    """Each row's place, a hash of it, and its words."""
    for number, row in enumerate(listing.read_text("utf-8-sig").splitlines(), 1):
        if not row.strip() or row.startswith("#"):
            continue
        try:
            words = shlex.split(row)
        except ValueError:
            words = []
        if len(words) < least:
            raise BenchError(f"{listing}:{number}: expected {expected}")
        yield f"{listing}:{number}", hashlib.sha256(row.encode()).hexdigest()[:8], words


def state_dynamic_lds(ir: str, size: int) -> str:
    neighbour = '"amdgpu-flat-work-group-size"'
    return ir.replace(neighbour, f'"spillway-dynamic-lds"="{size}" {neighbour}')


def debian_kernels_in(unit: Unit, ir: str) -> Iterator[tuple[str, str, str]]:
    """A short name, the symbol and the IR of each kernel to keep."""
    for index, symbol in enumerate(kernel_symbols(ir)):
        short = f"k{index}" if symbol.startswith("_Z") else symbol
        if re.search(unit.keep, short):
            yield short, symbol, ir


def hip_kernels_in(unit: Unit, ir: str) -> Iterator[tuple[str, str, str]]:
    """The same for a template with many instances, of which a few are kept, evenly spaced."""
    bodies = re.findall(r"^define [^@\n]*amdgpu_kernel void @([\w.$]+)\((.*?)^}", ir, re.M | re.S)
    symbols = [symbol for symbol, body in bodies
               if re.search(unit.keep, symbol) and body.count("\n") > SMALLEST_KERNEL]
    count = int(unit.rest[0])
    for index in sorted({step * len(symbols) // count for step in range(count) if symbols}):
        alone = run(llvm("llvm-extract"), "--recursive", "--keep-const-init", "--rglob=^[^l]",
                    f"--func={symbols[index]}", "-S", "-o", "-", stdin=ir)
        alone = re.sub(r"^define (?:internal |hidden )+(amdgpu_kernel)", r"define protected \1",
                       alone, flags=re.M)
        if unit.recipe == "gromacs":
            alone = state_dynamic_lds(alone, GROMACS_LDS)
        yield f"k{index}", symbols[index], alone


def build_unit(job: tuple[Unit, list[Word]]) -> None:
    unit, command = job
    ir = run(*command, "-S", "-emit-llvm", "-o", "-")
    kernels = (hip_kernels_in if unit.recipe in hip.PROJECTS else debian_kernels_in)(unit, ir)
    unit.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=unit.folder.parent) as scratch:
        out = Path(scratch, "unit")
        out.mkdir()
        for short, symbol, text in kernels:
            run(llvm("opt"), "-passes=internalize,globaldce",
                f"-internalize-public-api-list={symbol}", "-o", out / f"{unit.name}.{short}.bc",
                stdin=text)
        out.rename(unit.folder)


def kernels_of(units: list[Unit], suite: str) -> dict[str, Source]:
    return {f"{unit.folder.parent.name}/{path.stem}": Source(path, SUITES[suite])
            for unit in units for path in unit.folder.glob("*.bc")}


def debian_kernels(listing: Path, cpus: list[str], cache: Path, jobs: int) -> dict[str, Source]:
    units = []
    for place, version, (name, recipe, source, keep, *flags) in read_rows(
            listing, "a unit, a recipe, a source and the kernels to keep", 4):
        if recipe not in RECIPES:
            raise BenchError(f"{place}: unknown recipe '{recipe}'")
        units += [Unit(name, cpu, recipe, source, keep, flags,
                       cache / "kernels" / cpu / f"{name}-{version}") for cpu in cpus]
    missing: list[tuple[Unit, list[Word]]] = [
        (unit, [llvm("clang"), *unit.rest,
                *clang_flags(cache / "packages", unit.recipe, unit.source, unit.cpu)])
        for unit in units if not unit.folder.exists()]
    in_parallel("building Debian's kernels", build_unit, missing, jobs)
    return kernels_of(units, "debian")


def hip_kernels(listing: Path, cache: Path, jobs: int) -> dict[str, Source]:
    units = []
    for place, version, (project, cpu, source, keep, count, *_) in read_rows(
            listing, "a project, a processor, a source, the kernels and how many to keep", 5):
        if project not in hip.PROJECTS or not count.isdigit():
            raise BenchError(f"{place}: expected {' or '.join(hip.PROJECTS)}, and a count")
        name = f"{project}-{cpu}-{Path(source).stem.replace('-instance', '')}"
        units.append(Unit(name, cpu, project, source, keep, [count],
                          cache / "kernels/hip" / f"{name}-{version}"))
    missing = [(unit, hip.clang_command(cache / "packages/hip", unit.recipe, unit.source, unit.cpu))
               for unit in units if not unit.folder.exists()]
    in_parallel("building ggml's and GROMACS's kernels", build_unit, missing, jobs)
    return kernels_of(units, "hip")


def build_triton_kernel(python: str, path: Path) -> None:
    built = json.loads(run(python, HERE / "triton_kernels.py", path.stem))
    path.parent.mkdir(parents=True, exist_ok=True)
    run(llvm("opt"), "-mcpu=gfx942", "-o", path, stdin=state_dynamic_lds(built["ir"], built["lds"]))
    write_whole(path.with_suffix(".s"), built["assembly"].encode())


def triton_kernels(python: str, cache: Path, jobs: int) -> dict[str, Source]:
    paths = [cache / "kernels/triton" / f"{name}.bc" for name in TRITON_KERNELS]
    missing = [path for path in paths if not path.with_suffix(".s").exists()]
    if missing and not python:
        raise BenchError("Triton's kernels need --triton PYTHON, with Triton 3.6 in it")
    in_parallel("building Triton's kernels", functools.partial(build_triton_kernel, python),
                missing, jobs)
    return {f"triton/{path.stem}": Source(path, SUITES["triton"], True) for path in paths}


def built_kernels(folder: Path, suite: str, cpus: list[str]) -> dict[str, Source]:
    """A suite that was built elsewhere, in a folder for each processor, `hip` and `triton`."""
    return {label: Source(path, SUITES[suite], has_own_code=suite == "triton")
            for name in (cpus if suite == "debian" else [suite])
            for label, path in files_under(folder / name).items()}
