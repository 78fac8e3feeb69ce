"""The files that the benchmark compiles, and the kernels in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from console import note
from toolchain import BenchError, llvm, run


@dataclass(frozen=True)
class Module:
    path: Path
    cpu: str
    kernels: tuple[tuple[str, str], ...]  # the symbol and the label of each selected kernel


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


def users_files(paths: list[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in paths:
        for label, file in files_under(path).items():
            files[label if files.get(label, file) == file else str(file)] = file
    return files


def inspect(label: str, path: Path, default_cpu: str, wanted: re.Pattern[str]) -> Module:
    try:
        ir = run(llvm("opt"), "-S", path)
    except BenchError as error:
        raise BenchError(f"{path}: cannot be read as bitcode: {error}") from error
    symbols = kernel_symbols(ir)
    if not symbols or not re.search(r'^target triple = "amdgcn-.*-amdhsa', ir, re.M):
        note(f"{label}: skipped, it holds no kernel for amdgcn-amd-amdhsa")
        return Module(path, default_cpu, ())
    labels = {symbol: f"{label}:{symbol}" if len(symbols) > 1 else label for symbol in symbols}
    kernels = tuple(item for item in labels.items() if any(map(wanted.search, item)))
    # Without -mcpu, llc compiles each function for its own processor but labels the file gfx700.
    named = re.search(r'"target-cpu"="([\w-]+)"', ir)
    if kernels and not named:
        note(f"{label}: names no processor, so it is compiled for {default_cpu} (see --cpu)")
    return Module(path, named[1] if named else default_cpu, kernels)
