"""The files that the benchmark compiles, and the kernels in them."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from console import note
from toolchain import BenchError, llvm, run, run_logged, write_whole

MOST_TRIPS = 1 << 20
MOST_TRIPS_BY_BOUND = 1024  # a larger bound only says how wide the counter is
GUESSED_LDS_PER_ITEM, MOST_GUESSED_LDS = 128, 48 << 10


@dataclass(frozen=True)
class Source:
    path: Path
    suite: str
    has_own_code: bool = False  # NAME.s, from the kernel's own compiler, is the baseline


@dataclass(frozen=True)
class Kernel:
    symbol: str
    label: str
    trips: dict[str, int]  # the constant trip counts, by the name of a loop's header
    dynamic_lds: tuple[int, ...]  # the sizes to try


@dataclass(frozen=True)
class Module:
    source: Source
    path: Path  # of a copy whose blocks have names, by which two listings' loops are matched
    cpu: str
    kernels: tuple[Kernel, ...]  # those that are selected


def kernel_symbols(ir: str) -> list[str]:
    names = re.findall(r'^define [^@\n]*amdgpu_kernel void @("[^"]*"|[^(]+)\(', ir, re.M)
    return [name.strip('"') for name in names]


def files_under(path: Path) -> dict[str, Path]:
    """The bitcode in a folder, or one file, by a short label."""
    path = path.resolve()
    if path.is_file():
        return {path.stem: path}
    if not path.is_dir():
        raise BenchError(f"{path}: no such file or folder")
    found = {file.relative_to(path): file for file in sorted(path.rglob("*.bc"))}
    files = {str(path.name / name.with_suffix("")): file for name, file in found.items()
             if not any(part.startswith(".") for part in name.parts)}
    if not files:
        raise BenchError(f"{path}: holds no bitcode (*.bc)")
    return files


def users_files(paths: list[Path], have_own_code: bool) -> dict[str, Source]:
    """Each folder is a suite, and the single files are one more."""
    files: dict[str, Source] = {}
    for path in paths:
        suite = path.resolve().name if path.is_dir() else "files"
        for label, file in files_under(path).items():
            taken = label in files and files[label].path != file
            files[str(file) if taken else label] = Source(file, suite, have_own_code)
    return files


def constant_trips(scalar_evolution: str) -> dict[str, dict[str, int]]:
    """By function and by header."""
    pieces = re.split(r'Determining loop execution counts for: @"?(.*?)"?\n', scalar_evolution)
    count = re.compile(r"Loop %(\S+): (?:<multiple exits> )?(constant max )?"
                       r"backedge-taken count is i\d+ (\d+)$", re.M)
    return {symbol: {header: int(taken) + 1 for header, bound, taken in count.findall(text)
                     if int(taken) < (MOST_TRIPS_BY_BOUND if bound else MOST_TRIPS)}
            for symbol, text in zip(pieces[1::2], pieces[2::2])}


def dynamic_lds_sizes(ir: str) -> dict[str, tuple[int, ...]]:
    """For each kernel: the size that it states, or none and a generous guess if it may have any."""
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", ir, re.M))
    has_array = re.search(r"^@.*external .*addrspace\(3\) global", ir, re.M)
    sizes: dict[str, tuple[int, ...]] = {}
    for line in re.findall(r"^define [^@\n]*amdgpu_kernel void @.*", ir, re.M):
        attributes = "".join(groups[number] for number in re.findall(r" (#\d+)", line)[-1:])
        stated = re.search(r'"spillway-dynamic-lds"="(\d+)"', attributes)
        group = re.search(r'"amdgpu-flat-work-group-size"="\d+, *(\d+)"', attributes)
        guess = min(MOST_GUESSED_LDS, GUESSED_LDS_PER_ITEM * int(group[1] if group else 1024))
        may_have = has_array or "ptr addrspace(3)" in line
        sizes[kernel_symbols(line)[0]] = (
            (int(stated[1]),) if stated else (0, guess) if may_have else (0,))
    return sizes


def inspect(cache: Path, default_cpu: str, wanted: re.Pattern[str],
            item: tuple[str, Source]) -> Module:
    label, source = item
    try:
        ir = run(llvm("opt"), "-S", source.path)
    except BenchError as error:
        raise BenchError(f"{source.path}: cannot be read as bitcode: {error}") from error
    sizes = dynamic_lds_sizes(ir)
    if not sizes or not re.search(r'^target triple = "amdgcn-.*-amdhsa', ir, re.M):
        note(f"{label}: skipped, it holds no kernel for amdgcn-amd-amdhsa")
        sizes = {}
    labels = {symbol: f"{label}:{symbol}" if len(sizes) > 1 else label for symbol in sizes}
    labels = dict(item for item in labels.items() if any(map(wanted.search, item)))
    if not labels:
        return Module(source, source.path, default_cpu, ())
    if source.has_own_code and not source.path.with_suffix(".s").is_file():
        raise BenchError(f"{source.path.with_suffix('.s')}: the kernel's own assembly is missing")
    # Without -mcpu, llc compiles each function for its own processor but labels the file gfx700.
    cpu = re.search(r'"target-cpu"="([\w-]+)"', ir)
    if not cpu:
        note(f"{label}: names no processor, so it is compiled for {default_cpu} (see --cpu)")
    bitcode, log = run_logged(llvm("opt"), "-passes=instnamer,print<scalar-evolution>",
                              "-scalar-evolution-classify-expressions=0", source.path, "-o", "-")
    named = cache / ".named" / f"{hashlib.sha256(bitcode).hexdigest()[:32]}.bc"
    write_whole(named, bitcode)
    trips = constant_trips(log)
    return Module(source, named, cpu[1] if cpu else default_cpu, tuple(
        Kernel(symbol, label, trips.get(symbol, {}), sizes[symbol])
        for symbol, label in labels.items()))
