"""Tables on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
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
    if not items:
        return []
    show_progress(title, 0, len(items))
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(work, item) for item in items]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            show_progress(title, done, len(items))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


def print_table(title: str, table: Table) -> None:
    """Each row is a name and its cells by column. A cell of None shows as a dash."""
    print(f"\n{title}")
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    lines = [["", *columns]]
    for name, row in table.items():
        lines.append([name, *("-" if row.get(key) is None else str(row[key]) for key in columns)])
    widths = [max(map(len, cells)) for cells in zip(*lines)]
    for name, *cells in lines if table else []:
        print("", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    sys.stdout.flush()
