"""Compare stock LLVM, its switches and Spillway on real kernels, or on your own bitcode.

sections:
  kernels    the kernels helped and hurt, and the totals
  switches   seven of LLVM's switches, and the best of them kernel by kernel
  trials     the figures of the chosen trial against the final code's
  passes     each pass's share of the gain
  scheduler  Spillway as the only scheduler
  clauses    runs of loads that XNACK breaks
  branches   long jumps, missed and foreseen
  growth     compile time and memory at sizes N and 10N

Times on the GPU are simulated; docs/benchmark.md has the method.
Flags after -- go to llc along with the plugin, as in: -- -spillway-goal=occupancy
"""

import argparse
import functools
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
from console import Exhibit, in_parallel, note
from measure import Bench
from toolchain import ROOT, BenchError, llvm, run, write_whole

KERNEL_SECTIONS: dict[str, Callable[[Bench], None]] = dict(
    kernels=quality.kernels_section, switches=quality.switches_section,
    trials=counts.trials_section, passes=quality.passes_section,
    scheduler=quality.scheduler_section, clauses=counts.clauses_section,
    branches=counts.branches_section)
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
    add("--own", action="store_true",
        help="compare each NAME.bc in FOLDER with NAME.s from its own compiler, not with stock llc")
    add("--sections", metavar="LIST", default="kernels,switches",
        type=listing("|".join(["all", *SECTIONS]), f"all or {', '.join(SECTIONS)}"),
        help="run these sections, or all (default: %(default)s)")
    add("--suites", metavar="LIST", type=listing("|".join(corpus.SUITES), ", ".join(corpus.SUITES)),
        help="take these of the usual kernels: debian, hip, triton (default: debian,hip; with "
        "--built, all; otherwise those that --set, --hip-set and --triton are given for)")
    add("--built", metavar="FOLDER", type=Path,
        help="take the usual kernels from FOLDER/CPU, FOLDER/hip and FOLDER/triton; build none")
    add("--kernels", metavar="REGEX", default="", help="take only the kernels whose name matches")
    add("--cpu", metavar="LIST", type=listing(r"gfx\d{1,2}[\da-f]{2}", "a name like gfx90a"),
        default="gfx90a,gfx906,gfx1100", help="build Debian's kernels for these processors; "
        "the first also serves bitcode that names none (default: %(default)s)")
    add("--set", metavar="FILE", type=Path,
        help="build this list of kernels instead of tools/bench/kernels.txt")
    add("--hip-set", metavar="FILE", type=Path,
        help="build this list of kernels instead of tools/bench/hip-kernels.txt")
    add("--triton", metavar="PYTHON",
        help="build Triton's kernels with this Python, which must have triton")
    add("--shapes", metavar="LIST", help="for growth, shapes and their N (default: %(default)s)",
        type=listing(rf"({'|'.join(growth.SIZES)})=[1-9]\d*", "SHAPE=N, as in block=1000"),
        default=",".join(f"{shape}={size}" for shape, size in growth.SIZES.items()))
    add("--json", metavar="FILE", type=Path, help="also write every figure to FILE")
    add("--plot", metavar="FILE", type=Path, help="draw each kernel's time and waves, as SVG")
    add("--page", metavar="FILE", type=Path,
        help="refresh the marked tables of this Markdown page, and the plot beside it")
    add("--plugin", metavar="FILE", type=Path, default=ROOT / "build/lib/libspillway.so",
        help="the plugin to measure (default: the one in build/lib)")
    add("--emulator", metavar="FILE", type=Path, default=ROOT / "build/bin/spillway-emulate",
        help="counts the executed instructions (default: the one in build/bin)")
    add("--cache", metavar="FOLDER", type=Path, default=ROOT / "build/bench",
        help="keep packages, kernels and LLVM's results here (default: build/bench)")
    add("--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
        help="compilations at a time (default: one for each core)")
    version = re.findall(r"Spillway VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    add("--version", action="version", version=f"Spillway benchmark {version}")
    options = parser.parse_intermixed_args(words)
    if options.jobs < 1:
        parser.error("--jobs: expected 1 or more")
    if options.own and not options.folders:
        parser.error("--own needs a FOLDER")
    if options.page and not options.page.is_file():
        parser.error(f"--page: {options.page} is no file")
    if options.page and not options.plot and {"all", "kernels"} & set(options.sections):
        options.plot = options.page.with_suffix(".svg")
    outputs = [path for path in (options.json, options.plot, options.page) if path]
    for output in outputs:
        if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
            parser.error(f"cannot write {output}")
        if output.suffix == ".bc" or list(map(Path.resolve, outputs)).count(output.resolve()) > 1:
            parser.error(f"{output} is also an input or another output")
    return options


def usual_kernels(options: argparse.Namespace, cache: Path) -> dict[str, modules.Source]:
    named = dict(debian=options.set, hip=options.hip_set, triton=options.triton)
    suites = options.suites or (
        corpus.SUITES if options.built else [suite for suite in named if named[suite]])
    builders: dict[str, Callable[[Path, int], dict[str, modules.Source]]] = dict(
        debian=functools.partial(corpus.debian_kernels, options.set or corpus.HERE / "kernels.txt",
                                 options.cpu),
        hip=functools.partial(corpus.hip_kernels,
                              options.hip_set or corpus.HERE / "hip-kernels.txt"),
        triton=functools.partial(corpus.triton_kernels, options.triton))
    files: dict[str, modules.Source] = {}
    for suite in suites or ([] if options.folders else ["debian", "hip"]):
        found = (corpus.built_kernels(options.built, suite, options.cpu) if options.built
                 else builders[suite](cache, options.jobs))
        files |= sorted(found.items())
    return files


def choose_modules(options: argparse.Namespace, cache: Path) -> list[modules.Module]:
    try:
        wanted = re.compile(options.kernels)
    except re.error as error:
        raise BenchError(f"--kernels: {error}") from error
    files = modules.users_files(options.folders, options.own)
    files |= {label: source for label, source in usual_kernels(options, cache).items()
              if wanted.search(label)}
    found = in_parallel("reading the bitcode",
                        functools.partial(modules.inspect, cache, options.cpu[0], wanted),
                        list(files.items()), options.jobs)
    chosen = [module for module in found if module.kernels]
    if not chosen:
        raise BenchError(f"no kernel matches '{options.kernels}'" if options.kernels
                         else "found no kernel to measure")
    return chosen


def refreshed(page: str, exhibits: dict[str, Exhibit]) -> str:
    """Puts each table between its `<!-- bench NAME -->` and the next `<!-- end -->`."""
    def refresh(part: re.Match[str]) -> str:
        exhibit = exhibits.get(part[2])
        return f"{part[1]}\n{exhibit.markdown()}\n\n{part[3]}" if exhibit else part[0]

    return re.sub(r"(<!-- bench ([\w-]+) -->).*?(<!-- end -->)", refresh, page, flags=re.S)


def write_output(path: Path, text: str) -> None:
    """A file is replaced in one step where that can be done. A stream or device is continued."""
    data = text.encode(errors="replace")
    if re.match(r"/dev/(std|fd/)|/proc/", str(path)) or (path.exists() and not path.is_file()):
        with path.open("ab") as stream:
            stream.write(data)
    elif os.access(path.resolve().parent, os.W_OK):
        write_whole(path.resolve(), data)
    else:
        path.write_bytes(data)


def benchmark(options: argparse.Namespace, flags: list[str]) -> None:
    bench = Bench((f"-load={options.plugin.resolve()}", *flags),
                  options.emulator.resolve(), options.cache.resolve(), options.jobs)
    # A wrong plugin or flag should stop the run now, not fail every kernel later.
    run(llvm("llc"), *bench.plugin, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-o", "-")
    run(bench.emulator, "--help")
    sections = SECTIONS if "all" in options.sections else options.sections
    if options.plot or any(name in KERNEL_SECTIONS for name in sections):
        bench.modules = choose_modules(options, bench.cache)
    for name, section in KERNEL_SECTIONS.items():
        if name in sections:
            section(bench)
    if "growth" in sections:
        sizes = {shape: int(size) for shape, size in (word.split("=") for word in options.shapes)}
        growth.growth_section(bench, sizes)
    if options.plot:
        write_output(options.plot, plot.draw(bench.by_suite(bench.ours)))
    if options.page:
        write_output(options.page, refreshed(options.page.read_text("utf-8"), bench.exhibits))
    if options.json:
        tables = {name: exhibit.table for name, exhibit in bench.exhibits.items()}
        write_output(options.json,
                     json.dumps(dict(tables=tables, kernels=bench.details), indent=1) + "\n")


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
