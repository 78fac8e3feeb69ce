"""Runs LLVM's tools and other programs."""

import functools
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Word = str | Path
ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """A problem that the user can fix. It is shown without a traceback."""


@dataclass(frozen=True)
class Outcome:
    error: str  # empty on success
    log: str
    seconds: float
    peak_mib: float


def run(*words: Word, stdin: str = "", cwd: Path | None = None) -> str:
    """Returns the program's output."""
    child = subprocess.run(words, input=stdin, cwd=cwd, capture_output=True, errors="replace")
    if child.returncode:
        raise BenchError(f"{Path(words[0]).name} failed: {child.stderr.strip()[:600]}")
    return child.stdout


@functools.cache
def llvm(tool: str) -> Path:
    """A tool of the LLVM that Spillway was built with, or of the one in LLVM_BIN."""
    folder = os.environ.get("LLVM_BIN") or (ROOT / "build/llvm-bin-dir").read_text().strip()
    return Path(folder, tool)


def run_llc(*words: Word, limit: int = 300) -> Outcome:
    """Runs llc for at most `limit` seconds, and measures its CPU time and memory."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(
            ["timeout", "--foreground", str(limit), llvm("llc"), "-O3", *words], stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        text = log.read()
    error = ""
    if child.returncode == 124:
        error = f"llc took over {limit} s"
    elif child.returncode:
        error = text.strip().partition("\n")[0] or f"llc ended with status {child.returncode}"
    return Outcome(error, text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
