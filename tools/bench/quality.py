"""The sections on code quality: each is a set of runs, totalled against stock LLVM."""

import math
from dataclasses import asdict, replace
from statistics import geometric_mean

from console import Table, print_table
from measure import Bench, Result, Run

SWITCHES = {
    "minreg": "-amdgpu-sched-strategy=iterative-minreg",
    "maxocc": "-amdgpu-sched-strategy=iterative-maxocc",
    "trackers": "-amdgpu-use-amdgpu-trackers",
    "sink": "-sink-insts-to-avoid-spills",
    "no-licm": "-disable-machine-licm",
    "no-sched": "-enable-misched=0",
}
PASSES = ["sink", "schedule", "clause", "long-branch"]
SLOWER = 1.05  # modelled cycles within this factor count as equal


def pair_up(stock: Run, run: Run) -> list[tuple[Result, Result]]:
    return [(old, run[label]) for label, old in stock.items() if label in run]


def totals(stock: Run, run: Run) -> dict[str, float]:
    pairs = pair_up(stock, run)
    if not pairs:
        return dict(failed=len(stock))

    def ratio(key: str) -> float:
        return round(geometric_mean(getattr(new, key) / getattr(old, key) for old, new in pairs), 3)

    return dict(
        failed=len(stock) - len(pairs), put_back=sum(new.put_back for _, new in pairs),
        more_waves=sum(new.waves > old.waves for old, new in pairs),
        fewer_waves=sum(new.waves < old.waves for old, new in pairs),
        more_vspills=sum(new.vspills > old.vspills for old, new in pairs),
        slower=sum(new.cycles > SLOWER * old.cycles for old, new in pairs),
        vspills=sum(new.vspills for _, new in pairs), sspills=sum(new.sspills for _, new in pairs),
        waves=ratio("waves"), instrs=ratio("instrs"), cycles=ratio("cycles"),
        time=round(sum(new.seconds for _, new in pairs) / sum(old.seconds for old, _ in pairs), 2))


def report(title: str, stock: Run, runs: dict[str, Run]) -> dict[str, object]:
    table = {name: totals(stock, run) for name, run in runs.items()}
    print_table(f"{title} (waves, instrs, cycles and time are ratios to stock; cycles are a model)",
                table)
    return dict(totals=table, runs={name: {label: asdict(result) for label, result in run.items()}
                                    for name, run in runs.items()})


def verdict(old: Result, new: Result | None) -> str:
    if (not new or new.waves < old.waves or new.vspills > old.vspills or
            new.cycles > SLOWER * old.cycles):
        return "hurt"
    if new.waves > old.waves or new.vspills < old.vspills:
        return "helped"
    if new.sspills > old.sspills:
        return "hurt"
    return "helped" if new.sspills < old.sspills or new.cycles * SLOWER < old.cycles else "same"


def changes(old: Result, new: Result | None) -> dict[str, str]:
    if not new:
        return dict(waves="FAILED")
    cells = {key: f"{getattr(old, key)}>{getattr(new, key)}"
             for key in ("waves", "vgprs", "vspills", "sspills")}
    return dict(cells, cycles=f"x{new.cycles / old.cycles:.2f}")


def kernels_section(bench: Bench) -> dict[str, object]:
    bench.compare()
    lists: dict[str, object] = {}
    for kind in ("helped", "hurt"):
        rows = {label: changes(old, bench.ours.get(label)) for label, old in bench.stock.items()
                if verdict(old, bench.ours.get(label)) == kind}
        print_table(f"Kernels {kind}: {len(rows)} of {len(bench.stock)}", rows)
        lists[kind] = list(rows)
    return lists | report("Totals", bench.stock, dict(stock=bench.stock, spillway=bench.ours))


def best(old: Result, others: list[Result]) -> Result:
    """What a patient user would keep: the most waves among results no worse than stock."""
    fair = [new for new in (old, *others)
            if new.vspills <= old.vspills and new.cycles <= SLOWER * old.cycles]
    kept = max(fair, key=lambda new: (new.waves, -new.vspills, -new.sspills, -new.cycles))
    return replace(kept, seconds=sum(new.seconds for new in (old, *others)))


def switches_section(bench: Bench) -> dict[str, object]:
    bench.compare()
    runs = {name: bench.run_stock(f"LLVM with {flag}", flag) for name, flag in SWITCHES.items()}
    runs["best-switch"] = {label: best(old, [run[label] for run in runs.values() if label in run])
                           for label, old in bench.stock.items()}
    return report("LLVM's switches", bench.stock, dict(runs, spillway=bench.ours))


def gains(stock: Run, run: Run) -> dict[str, float]:
    pairs = pair_up(stock, run)
    return dict(waves=sum(math.log(new.waves / old.waves) for old, new in pairs),
                vspills=sum(old.vspills - new.vspills for old, new in pairs),
                sspills=sum(old.sspills - new.sspills for old, new in pairs),
                cycles=sum(math.log(old.cycles / new.cycles) for old, new in pairs))


def shares(stock: Run, runs: dict[str, Run]) -> Table:
    """Passes help each other, so a share has two readings, and neither adds up to 100."""
    whole = gains(stock, runs["all"])
    table: dict[str, dict[str, int | None]] = {}
    for name in PASSES:
        alone, without = (gains(stock, runs[f"{how} {name}"]) for how in ("only", "without"))
        lost = {key: whole[key] - without[key] for key in whole}
        for title, part in ((f"{name} alone gains", alone), (f"leaving out {name} loses", lost)):
            table[title] = {key: round(100 * part[key] / gain) if gain > 1e-9 else None
                            for key, gain in whole.items()}
    return table


def passes_section(bench: Bench) -> dict[str, object]:
    bench.compare()
    runs = dict(all=bench.ours)
    for name in PASSES:
        others = ",".join(other for other in PASSES if other != name)
        for title, chosen in ((f"only {name}", name), (f"without {name}", others)):
            runs[title] = bench.run_ours(title, f"-spillway-passes={chosen}")
    section = report("Spillway's passes", bench.stock, runs)
    table = shares(bench.stock, runs)
    print_table("Each pass's share, in percent of the whole gain", table)
    return dict(section, shares=table)


def scheduler_section(bench: Bench) -> dict[str, object]:
    bench.compare()
    off = SWITCHES["no-sched"]
    return report("Spillway as the only scheduler", bench.stock, {
        "no scheduler": bench.run_stock("no scheduler", off),
        "LLVM's only": bench.stock,
        "Spillway's only": bench.run_ours("Spillway's scheduler only", off),
        "both": bench.ours})
