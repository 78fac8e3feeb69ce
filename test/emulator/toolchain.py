"""Compiles, links and emulates modules. The drivers in this folder share it."""

import dataclasses
import hashlib
import json
import re
import shlex
import subprocess
from pathlib import Path

SECONDS = 900
SEEDS_ALIKE = 8  # the generator gives as many seeds in a row the same processor and flags


class Failure(Exception):
    """A tool failed. The message is its complaint."""


def run(*words, accept=(0,)):
    try:
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True,
                              errors="replace", timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(words[0]).name} timed out") from None
    if done.returncode not in accept or "warning: spillway:" in done.stderr:
        telling = re.findall(r"\*\*\* Bad machine code.*|.*(?:error|ERROR|warning: spillway):.*"
                             r"|.*Assertion.*|Running pass '.*' on function.*", done.stderr)
        raise Failure(telling[0][:300] if telling
                      else f"{Path(words[0]).name} ended with status {done.returncode}")
    return done.stdout


def stated(text, tool):
    """The flags that a comment such as `; llc: -mcpu=gfx942` gives to a tool."""
    found = re.search(rf"^(?:;|//) {tool}: (.*)", text, re.MULTILINE)
    return shlex.split(found[1]) if found else []


def seed_batches(text):
    """`FIRST..LAST` or one seed, in lists that can share a module."""
    first, _, last = text.partition("..")
    batches = {}
    for seed in range(int(first), int(last or first) + 1):
        batches.setdefault(seed // SEEDS_ALIKE, []).append(seed)
    return list(batches.values())


@dataclasses.dataclass
class Module:
    path: Path
    llc_flags: list
    emulator_flags: list


class Toolchain:
    def __init__(self, build):
        self.build = build
        self.llvm = Path((build / "llvm-bin-dir").read_text().strip())

    def generate(self, seeds, path, *flags):
        text = run(self.build / "bin/spillway-generate", *flags, *seeds)
        path.write_text(text)
        return Module(path, stated(text, "llc"), stated(text, "emulate"))

    def read(self, source, cpu, folder):
        """OpenCL is compiled for `cpu`, or else for the first processor that it mentions."""
        text = "" if source.suffix == ".bc" else source.read_text(errors="replace")
        module = Module(source, stated(text, "llc"), stated(text, "emulate"))
        if source.suffix == ".cl":
            mentioned = re.search(r"\b(gfx\d\w+)", text)
            cpu = cpu or (mentioned[1] if mentioned else "gfx942")
            module.path = folder / f"{source.stem}.bc"
            run(self.llvm / "clang", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-O3", "-w",
                "-cl-std=CL2.0", "-mllvm", "-amdgpu-internalize-symbols", *stated(text, "clang"),
                f"-mcpu={cpu}", "-c", "-emit-llvm", source, "-o", module.path)
        if not any(flag.startswith("-mcpu") for flag in module.llc_flags):
            text = run(self.llvm / "llvm-dis", module.path, "-o", "-") if (
                module.path.suffix == ".bc") else text
            own = re.search(r'"target-cpu"="(\w+)"', text)
            module.llc_flags.append(f"-mcpu={own[1] if own else cpu or 'gfx942'}")
        module.emulator_flags.append(f"--ir={module.path}")
        return module

    def compile(self, module, flags, output):
        relocatable = output.with_suffix(".o")
        run(self.llvm / "llc", "-O3", *flags, *module.llc_flags,
            "-filetype=obj", module.path, "-o", relocatable)
        run(self.llvm / "ld.lld", "--threads=1", "-shared", relocatable, "-o", output)
        return output

    def compile_stock(self, module, output, cache):
        if not cache:
            return self.compile(module, [], output)
        llc = (self.llvm / "llc").stat()
        key = repr((module.llc_flags, llc.st_size, llc.st_mtime)).encode()
        kept = cache / f"{hashlib.sha256(key + module.path.read_bytes()).hexdigest()[:32]}.hsaco"
        if kept.exists():
            output.write_bytes(kept.read_bytes())
        else:
            partial = kept.with_suffix(f".{output.parent.name}")
            partial.write_bytes(self.compile(module, [], output).read_bytes())
            partial.rename(kept)
        return output

    def emulate(self, module, code_object, *words):
        """The runs, by their kernel and the seed of their inputs."""
        lines = run(self.build / "bin/spillway-emulate", *module.emulator_flags, code_object,
                    *words, accept=(0, 2)).splitlines()
        return {(found["kernel"], found["inputs"]): found for found in map(json.loads, lines)}


def outcome(result):
    return result.get("digest") or f"{result['status']}: {result['message']}"
