"""Tables on standard output, and parallel work with its progress on standard error."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")
Table = Mapping[str, Mapping[str, object]]


def note(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def show_progress(title: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"{title}: {done}/{total}" if done < total else ""
        print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
    elif done * 4 // total > (done - 1) * 4 // total:  # a log gets a line for each quarter
        note(f"{title}: {done}/{total}")


def in_parallel(title: str, work: Callable[[Item], Value], items: Sequence[Item],
                jobs: int) -> list[Value]:
    """`work` runs in other processes, so it must be a function of a module, or a partial one."""
    if not items:
        return []
    show_progress(title, 0, len(items))
    pool = ProcessPoolExecutor(min(jobs, len(items)))
    try:
        futures = [pool.submit(work, item) for item in items]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            show_progress(title, done, len(items))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


def as_markdown(text: str) -> str:
    return re.sub(r"[\\|<*`\[]", r"\\\g<0>", text)


@dataclass(frozen=True)
class Exhibit:
    """A table with its caption. Each row is a name and its cells by column; None is a dash."""
    title: str
    table: Table

    def lines(self) -> list[list[str]]:
        columns = list(dict.fromkeys(column for row in self.table.values() for column in row))
        return [["", *columns], *(
            [name, *("-" if row.get(key) is None else str(row[key]) for key in columns)]
            for name, row in self.table.items())]

    def print(self) -> None:
        print(f"\n{self.title}")
        lines = self.lines()
        widths = [max(map(len, cells)) for cells in zip(*lines)]
        for name, *cells in lines if self.table else []:
            print("", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
        sys.stdout.flush()

    def markdown(self) -> str:
        head, *rows = [f"| {' | '.join(map(as_markdown, cells))} |" for cells in self.lines()]
        return "\n".join([f"{self.title}:", "", head, "|---" * len(self.lines()[0]) + "|", *rows])
