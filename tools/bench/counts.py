"""The sections that count what the clause and long-branch passes are for."""

import functools
import re
import tempfile
from pathlib import Path

from console import Table, in_parallel, print_table
from measure import RECORD_PAIRS, Bench, Run
from modules import Module
from quality import pair_up
from toolchain import run_llc

BRANCH_BITS = {"8 bits": ("-amdgpu-s-branch-bits=8",), "10 bits": ("-amdgpu-s-branch-bits=10",),
               "default": ()}


def clauses_section(bench: Bench) -> Table:
    bench.compare()
    table = {}
    # From gfx10 on, s_clause marks a clause, and most processors have no XNACK.
    for cpu in sorted({module.cpu for module in bench.modules if module.cpu.startswith("gfx9")}):
        labels = {label for module in bench.modules if module.cpu == cpu
                  for _, label in module.kernels}
        stock = {label: old for label, old in bench.stock.items() if label in labels}
        pairs = [(old, new) for old, new in pair_up(stock, bench.ours) if old.waves == new.waves]
        table[cpu] = dict(kernels=len(pairs), stock=sum(old.broken_runs for old, _ in pairs),
                          spillway=sum(new.broken_runs for _, new in pairs))
    print_table("Runs of loads that XNACK breaks, in gfx9 kernels of equal occupancy", table)
    return table


def reserving_functions(module: Module, flags: tuple[str, ...]) -> list[str] | None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.mir")
        if run_llc(f"-mcpu={module.cpu}", *flags, module.path, "-o", out).error:
            return None
        functions = re.split(r"^name: +", out.read_text(errors="replace"), flags=re.M)[1:]
    return [text.partition("\n")[0].strip("'") for text in functions
            if re.search(r"longBranchReservedReg: +'\$", text)]


def reserved_by_llvm(bench: Bench, title: str, *flags: str) -> set[str]:
    """The labels of the kernels for which LLVM reserves a pair."""
    flags += ("-stop-after=amdgpu-pre-ra-long-branch-reg",)

    def work(module: Module) -> set[str]:
        symbols = bench.stored(module, flags, functools.partial(reserving_functions, module, flags))
        return {label for symbol, label in module.kernels if symbol in (symbols or [])}

    return set().union(*in_parallel(title, work, bench.modules, bench.jobs))


def foresight(bench: Bench, run: Run, secured: set[str]) -> dict[str, int]:
    jumping = {label for label, result in run.items() if result.long_jumps}
    secured = secured & set(run)
    return dict(failed=sum(len(module.kernels) for module in bench.modules) - len(run),
                long_jump=len(jumping), secured=len(secured), misses=len(jumping - secured),
                false_alarms=len(secured - jumping))


def branches_section(bench: Bench) -> Table:
    table = {}
    for reach, flags in BRANCH_BITS.items():
        stock = bench.run_stock(f"LLVM's jumps, {reach}", *flags)
        reserved = reserved_by_llvm(bench, f"LLVM's pairs, {reach}", *flags)
        ours = bench.run_ours(f"Spillway's jumps, {reach}", RECORD_PAIRS, *flags)
        table[f"{reach}, stock"] = foresight(bench, stock, reserved)
        table[f"{reach}, spillway"] = foresight(
            bench, ours, {label for label, result in ours.items() if result.pair_secured})
    print_table("Kernels with a long jump, and with an SGPR pair secured for one", table)
    return table
