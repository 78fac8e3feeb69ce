"""The sections on code quality: each is a set of runs, totalled against the baseline."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from statistics import geometric_mean

from console import Exhibit, Table
from measure import Bench, Run
from score import Change, Score
from toolchain import BenchError, run_llc

SWITCHES = {
    "minreg": ("-amdgpu-sched-strategy=iterative-minreg",),
    "maxocc": ("-amdgpu-sched-strategy=iterative-maxocc",),
    "max-ilp": ("-amdgpu-sched-strategy=max-ilp",),
    "trackers": ("-amdgpu-use-amdgpu-trackers",),
    "sink": ("-sink-insts-to-avoid-spills",),
    "no-licm": ("-disable-machine-licm",),
    "no-sched": ("-enable-misched=0",),
}


def mean(run: Run, ratio: Callable[[Score], float]) -> str:
    return f"{geometric_mean(map(ratio, run.values())):.3f}"


def growth(run: Run, count: str) -> str:
    return mean(run, lambda score: float(getattr(score, count)[1] / getattr(score, count)[0]))


def total(run: Run, count: str) -> Change:
    return [sum(getattr(score, count)[side] for score in run.values()) for side in (0, 1)]


def arrow(change: Change) -> str:
    return "{} > {}".format(*change)


def totals(run: Run) -> dict[str, object]:
    scores, (stock_seconds, seconds) = run.values(), total(run, "seconds")
    return dict(
        time=mean(run, lambda score: score.time), floor=mean(run, lambda score: score.floor),
        valu=mean(run, lambda score: score.valu), faster=sum(score.faster for score in scores),
        slower=sum(score.slower for score in scores), hurt=sum(score.hurt for score in scores),
        more_waves=sum(score.waves[1] > score.waves[0] for score in scores),
        vspills=total(run, "vspills")[1], sspills=total(run, "sspills")[1],
        build=f"{seconds / stock_seconds:.2f}")


def headline(run: Run, baseline: str) -> dict[str, object]:
    row = totals(run)
    ran = {label: score for label, score in run.items() if score.executed}
    return {
        "Kernels": len(run), "Compared with": baseline, "Simulated time": row["time"],
        "Its floor": row["floor"], "Kernels faster": row["faster"], "Kernels slower": row["slower"],
        "Kernels hurt": row["hurt"], "Kernels with more waves": row["more_waves"],
        "VGPR spills": arrow(total(run, "vspills")), "SGPR spills": arrow(total(run, "sspills")),
        "Bytes of scratch": arrow(total(run, "scratch")),
        "Instructions in the code": growth(run, "instrs"),
        "Kernels that run in the emulator": len(ran),
        "Instructions executed": growth(ran, "executed") if ran else None,
        "Scratch accesses executed": arrow(total(ran, "scratch_accesses")) if ran else None,
        "llc's time, against stock": row["build"]}


def transposed(table: Table) -> Table:
    return {key: {name: row[key] for name, row in table.items()}
            for key in next(iter(table.values()))}


def changes(score: Score) -> dict[str, str | None]:
    cells: dict[str, str | None] = {
        name: "{}>{}".format(*getattr(score, name))
        for name in ("waves", "vgprs", "vspills", "sspills", "scratch")}
    cells |= {name: f"{getattr(score, name):.2f}" for name in ("time", "worst", "valu", "floor")}
    cells["executed"] = f"{score.executed[1] / score.executed[0]:.2f}" if score.executed else None
    cells["accesses"] = "{}>{}".format(*score.scratch_accesses) if score.scratch_accesses else None
    cells[""] = " ".join(key.upper() for key in ("failed", "hurt", "slower") if getattr(score, key))
    return cells


def kernels_section(bench: Bench) -> None:
    ours = bench.ours
    worse = {label: score for label, score in ours.items() if score.hurt or score.slower}
    helped = {label: score for label, score in ours.items() if label not in worse and (
        score.faster or score.waves[1] > score.waves[0] or score.vspills[1] < score.vspills[0])}
    for kind, run in ("helped", helped), ("hurt or slower", worse):
        Exhibit(f"Kernels {kind}: {len(run)} of {len(ours)}",
                {label: changes(score) for label, score in run.items()}).print()
    own = {module.source.suite for module in bench.modules if module.source.has_own_code}
    table = {suite: headline(run, "its own code" if suite in own else "stock llc")
             for suite, run in bench.by_suite(ours).items()}
    bench.show("kernels", "Spillway against the baseline", transposed(table))


def show_totals(bench: Bench, name: str, title: str, runs: dict[str, Run]) -> None:
    bench.show(name, f"{title}, over all kernels", {key: totals(run) for key, run in runs.items()})


def best(baseline: Score, others: list[Score]) -> Score:
    """What a patient user with a GPU would keep, and the time that it takes to try them all."""
    fair = [score for score in others if not score.hurt and not score.slower]
    seconds = baseline.seconds[0]
    return replace(min([baseline, *fair], key=lambda score: score.time),
                   seconds=[seconds, seconds + sum(score.seconds[1] for score in others)])


def switches_section(bench: Bench) -> None:
    ours = bench.ours
    runs = bench.score("LLVM's switches", {"baseline": None, **SWITCHES})
    baseline = runs.pop("baseline")
    best_run = {label: best(score, [run[label] for run in runs.values()])
                for label, score in baseline.items()}
    runs |= {"best switch": best_run, "spillway": ours}
    show_totals(bench, "switches", "LLVM's switches", runs)
    bench.show("best-switch", "Simulated time with the best of LLVM's switches for each kernel", {
        suite: {"Best switch": mean(run, lambda score: score.time)}
        for suite, run in bench.by_suite(best_run).items()})


def gains(run: Run) -> dict[str, float]:
    return dict(time=-sum(math.log(score.time) for score in run.values()),
                waves=sum(math.log(score.waves[1] / score.waves[0]) for score in run.values()),
                **{key: total(run, key)[0] - total(run, key)[1] for key in ("vspills", "sspills")})


def shares(runs: dict[str, Run], passes: list[str]) -> Table:
    """Passes help each other, so a share has two readings, and neither adds up to 100."""
    whole = gains(runs["all"])
    table: dict[str, dict[str, int | None]] = {}
    for name in passes:
        alone, without = (gains(runs[f"{how} {name}"]) for how in ("only", "without"))
        lost = {key: whole[key] - without[key] for key in whole}
        for title, part in ((f"{name} alone gains", alone), (f"leaving out {name} loses", lost)):
            table[title] = {key: round(100 * part[key] / gain) if gain > 1e-9 else None
                            for key, gain in whole.items()}
    return table


def pass_names(bench: Bench) -> list[str]:
    """The plugin lists them when it is given a wrong one."""
    listed = re.search(r"some of ([\w,-]+),", run_llc(*bench.plugin, "-spillway-passes=?").log)
    if not listed:
        raise BenchError("the plugin does not name its passes")
    return listed[1].split(",")


def passes_section(bench: Bench) -> None:
    passes, contenders = pass_names(bench), {}
    for name in passes:
        others = ",".join(other for other in passes if other != name)
        for title, chosen in ((f"only {name}", name), (f"without {name}", others)):
            contenders[title] = (*bench.plugin, f"-spillway-passes={chosen}")
    runs = dict(all=bench.ours) | bench.score("each pass", contenders)
    show_totals(bench, "passes", "Spillway's passes", runs)
    bench.show("shares", "Each pass's share, in percent of the whole gain", shares(runs, passes))


def scheduler_section(bench: Bench) -> None:
    off = SWITCHES["no-sched"]
    runs = bench.score("the schedulers", {
        "no scheduler": off, "LLVM's only": (), "Spillway's only": bench.plugin + off})
    show_totals(bench, "scheduler", "Spillway as the only scheduler", dict(runs, both=bench.ours))
