"""Compare stock LLVM, its switches and Spillway on real kernels, or on your own bitcode.

sections:
  kernels    the kernels helped and hurt, and the totals
  switches   six of LLVM's switches, and the best of them kernel by kernel
  passes     each pass's share of the gain
  scheduler  Spillway as the only scheduler
  clauses    runs of loads that XNACK breaks
  branches   long jumps, missed and foreseen
  growth     compile time and memory at sizes N and 10N

Flags after -- go to llc along with the plugin, as in: -- -spillway-goal=occupancy
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import corpus
import counts
import growth
import modules
import plot
import quality
from console import in_parallel, note
from measure import Bench
from toolchain import ROOT, BenchError, llvm, run

KERNEL_SECTIONS: dict[str, Callable[[Bench], object]] = dict(
    kernels=quality.kernels_section, switches=quality.switches_section,
    passes=quality.passes_section, scheduler=quality.scheduler_section,
    clauses=counts.clauses_section, branches=counts.branches_section)
SECTIONS = [*KERNEL_SECTIONS, "growth"]


def listing(form: str, expected: str) -> Callable[[str], list[str]]:
    """An argparse type: words that match `form`, separated by commas."""
    def parse(text: str) -> list[str]:
        for word in text.split(","):
            if not re.fullmatch(form, word):
                raise argparse.ArgumentTypeError(f"expected {expected}, not '{word}'")
        return list(dict.fromkeys(text.split(",")))

    return parse


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("folders", metavar="FOLDER", type=Path, nargs="*",
        help="measure the bitcode (*.bc) in these folders instead of the usual kernels")
    add("--sections", metavar="LIST", type=listing("|".join(SECTIONS), ", ".join(SECTIONS)),
        help="run these sections (default: all; with FOLDER or --triton, all but growth)")
    add("--kernels", metavar="REGEX", default="", help="take only the kernels whose name matches")
    add("--cpu", metavar="LIST", type=listing(r"gfx\d{1,2}[\da-f]{2}", "a name like gfx90a"),
        default="gfx90a,gfx906,gfx1100", help="build the usual kernels for these processors; "
        "the first also serves bitcode that names none (default: %(default)s)")
    add("--set", metavar="FILE", type=Path, default=ROOT / "tools/bench/kernels.txt",
        help="build this list of kernels instead of tools/bench/kernels.txt")
    add("--triton", metavar="PYTHON",
        help="measure ten Triton kernels instead, built by this Python, which must have triton")
    add("--shapes", metavar="LIST", help="for growth, shapes and their N (default: %(default)s)",
        type=listing(rf"({'|'.join(growth.SIZES)})=[1-9]\d*", "SHAPE=N, as in block=1000"),
        default=",".join(f"{shape}={size}" for shape, size in growth.SIZES.items()))
    add("--json", metavar="FILE", type=Path, help="also write every figure to FILE")
    add("--plot", metavar="FILE", type=Path, help="draw waves and modelled cycles, as SVG")
    add("--plugin", metavar="FILE", type=Path, default=ROOT / "build/lib/libspillway.so",
        help="the plugin to measure (default: the one in build/lib)")
    add("--cache", metavar="FOLDER", type=Path, default=ROOT / "build/bench",
        help="keep packages, kernels and LLVM's results here (default: build/bench)")
    add("--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
        help="compilations at a time (default: one for each core)")
    version = re.findall(r"Spillway VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    add("--version", action="version", version=f"Spillway benchmark {version}")
    options = parser.parse_intermixed_args(words)
    if options.jobs < 1:
        parser.error("--jobs: expected 1 or more")
    for output in options.json, options.plot:
        if output and (output.is_dir() or not os.access(output.parent, os.W_OK)):
            parser.error(f"cannot write {output}")
    return options


def choose_modules(options: argparse.Namespace) -> list[modules.Module]:
    try:
        wanted = re.compile(options.kernels)
    except re.error as error:
        raise BenchError(f"--kernels: {error}") from error
    cache = options.cache.resolve()
    files = modules.users_files(options.folders)
    if options.triton:
        files |= corpus.triton_kernels(options.triton, cache, options.jobs)
    if not files:
        files = corpus.debian_kernels(options.set, options.cpu, cache, options.jobs)
        files = {label: path for label, path in files.items() if wanted.search(label)}
    found = in_parallel("reading the bitcode",
                        lambda label: modules.inspect(label, files[label], options.cpu[0], wanted),
                        list(files), options.jobs)
    chosen = [module for module in found if module.kernels]
    if not chosen:
        raise BenchError(f"no kernel matches '{options.kernels}'" if options.kernels
                         else "found no kernel to measure")
    return chosen


def write_whole(path: Path, text: str) -> None:
    part = path.with_name(f"{path.name}.part")
    part.write_text(text, "utf-8", errors="replace")
    part.replace(path)


def benchmark(options: argparse.Namespace, flags: list[str]) -> None:
    bench = Bench((f"-load-pass-plugin={options.plugin.resolve()}", *flags), options.cache,
                  options.jobs)
    # A wrong plugin or flag should stop the run now, not fail every kernel later.
    run(llvm("llc"), *bench.plugin, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-o", "-")
    sections = options.sections or (
        KERNEL_SECTIONS if options.folders or options.triton else SECTIONS)
    if options.plot or any(name in KERNEL_SECTIONS for name in sections):
        bench.modules = choose_modules(options)
    results = {name: section(bench)
               for name, section in KERNEL_SECTIONS.items() if name in sections}
    if options.plot:
        bench.compare()
        write_whole(options.plot, plot.draw(bench.stock, bench.ours))
    if "growth" in sections:
        sizes = {shape: int(size) for shape, size in (word.split("=") for word in options.shapes)}
        results["growth"] = growth.growth_section(bench, sizes)
    if options.json:
        write_whole(options.json, json.dumps(results, indent=1) + "\n")


def main() -> int:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    try:
        benchmark(parse_arguments(sys.argv[1:split]), sys.argv[split + 1:])
    except (BenchError, OSError) as error:
        note(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
