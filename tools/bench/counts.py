"""The sections that count what the clause and long-branch passes are for, and check the trials."""

import functools
import re
import tempfile
from pathlib import Path

from console import Exhibit
from measure import Bench, Flags, Remark, compile_module, stored
from modules import Module
from toolchain import run_llc

BRANCH_BITS = {"8 bits": ("-amdgpu-s-branch-bits=8",), "10 bits": ("-amdgpu-s-branch-bits=10",),
               "default": ()}
TRIAL_FIGURES = dict(TrialVGPRs="VGPRs", TrialSGPRs="SGPRs", TrialVGPRSpills="VGPRSpills",
                     TrialSGPRSpills="SGPRSpills", TrialScratch="ScratchBytes")

Jumps = dict[str, tuple[bool, bool]]  # by label: whether it has a long jump, and a pair for one


def clauses_section(bench: Bench) -> None:
    table: dict[str, dict[str, int]] = {}
    # From gfx10 on, s_clause marks a clause, and most processors have no XNACK.
    for module in (module for module in bench.modules if module.cpu.startswith("gfx9")):
        row = table.setdefault(module.cpu, dict(kernels=0, baseline=0, spillway=0))
        for score in (bench.ours.get(kernel.label) for kernel in module.kernels):
            if score and score.waves[0] == score.waves[1]:
                row["kernels"] += 1
                row["baseline"] += score.broken_runs[0]
                row["spillway"] += score.broken_runs[1]
    bench.show("clauses", "Runs of loads that XNACK breaks, in gfx9 kernels of equal occupancy",
               dict(sorted(table.items())))


def reserving_functions(module: Module, flags: Flags) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.mir")
        if run_llc(f"-mcpu={module.cpu}", *flags, "-stop-after=amdgpu-pre-ra-long-branch-reg",
                   module.path, "-o", out).error:
            return []
        functions = re.split(r"^name: +", out.read_text(errors="replace"), flags=re.M)[1:]
    return [text.partition("\n")[0].strip("'") for text in functions
            if re.search(r"longBranchReservedReg: +'\$", text)]


def find_jumps(flags: Flags, by_llvm: bool, module: Module) -> Jumps:
    compiled = compile_module(module, flags, "spillway-long-branch")
    secured = reserving_functions(module, flags) if by_llvm else [
        remark.function for remark in compiled.remarks if remark.kind == "Passed"]
    figures = compiled.listing.kernels
    return {kernel.label: (figures[kernel.symbol].long_jumps > 0, kernel.symbol in secured)
            for kernel in module.kernels if kernel.symbol in figures}


def stock_jumps(cache: Path, flags: Flags, module: Module) -> Jumps:
    return stored(cache, (flags, module), lambda: find_jumps(flags, True, module) or None) or {}


def foresight(bench: Bench, jumps: Jumps) -> dict[str, int]:
    cases = jumps.values()
    return dict(failed=sum(len(module.kernels) for module in bench.modules) - len(jumps),
                long_jump=sum(jump for jump, _ in cases), secured=sum(pair for _, pair in cases),
                misses=sum(jump and not pair for jump, pair in cases),
                false_alarms=sum(pair and not jump for jump, pair in cases))


def branches_section(bench: Bench) -> None:
    table = {}
    for reach, flags in BRANCH_BITS.items():
        stock = functools.partial(stock_jumps, bench.cache, flags)
        ours = functools.partial(find_jumps, bench.plugin + flags, False)
        for name, work in ("stock", stock), ("spillway", ours):
            table[f"{reach}, {name}"] = foresight(bench, bench.each(f"{reach}, {name}", work))
    bench.show("branches", "Kernels with a long jump, and with an SGPR pair secured for one", table)


def differences(remarks: list[Remark]) -> dict[str, dict[str, str]]:
    """For each function that was chosen on trial: the figures that came out otherwise."""
    finals = {remark.function: remark.arguments for remark in remarks if remark.name == "Summary"}
    trials = {remark.function: remark.arguments for remark in remarks
              if remark.name == "Chosen" and TRIAL_FIGURES.keys() <= remark.arguments.keys()}
    return {symbol: {figure: f"{trial[key]}>{finals[symbol][figure]}"
                     for key, figure in TRIAL_FIGURES.items()
                     if trial[key] != finals[symbol][figure]}
            for symbol, trial in trials.items() if symbol in finals}


def trial_errors(plugin: Flags, module: Module) -> dict[str, dict[str, str]]:
    found = differences(compile_module(module, plugin, "spillway").remarks)
    return {kernel.label: found[kernel.symbol]
            for kernel in module.kernels if kernel.symbol in found}


def trials_section(bench: Bench) -> None:
    errors = bench.each("the trials", functools.partial(trial_errors, bench.plugin))
    bench.details["trials"] = errors
    wrong = {label: figures for label, figures in errors.items() if figures}
    Exhibit(f"Final code that differs from its trial: {len(wrong)} of {len(errors)}", wrong).print()
    bench.show("trials", "Kernels chosen on trial, and those whose final figure differs from it", {
        suite: {"Chosen on trial": len(found)} | {
            figure: sum(figure in figures for figures in found.values())
            for figure in TRIAL_FIGURES.values()}
        for suite, found in bench.by_suite(errors).items()})
