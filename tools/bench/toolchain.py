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


def run_logged(*words: Word, stdin: str = "", cwd: Path | None = None) -> tuple[bytes, str]:
    """Returns the program's output and its messages."""
    child = subprocess.run(words, input=stdin.encode(), cwd=cwd, capture_output=True)
    log = child.stderr.decode(errors="replace")
    if child.returncode:
        raise BenchError(f"{Path(words[0]).name} failed: {log.strip()[:600]}")
    return child.stdout, log


def run(*words: Word, stdin: str = "", cwd: Path | None = None) -> str:
    return run_logged(*words, stdin=stdin, cwd=cwd)[0].decode(errors="replace")


def write_whole(path: Path, data: bytes) -> None:
    """In one step, since another run may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        part.write_bytes(data)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


@functools.cache
def llvm(tool: str) -> Path:
    """A tool of the LLVM that Spillway was built with, or of the one in LLVM_BIN."""
    folder = os.environ.get("LLVM_BIN") or (ROOT / "build/llvm-bin-dir").read_text().strip()
    return Path(folder, tool)


def run_llc(*words: Word, limit: int = 300) -> Outcome:
    """Runs llc for at most `limit` seconds, and measures its CPU time and memory."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(
            ["timeout", "--foreground", str(limit), llvm("llc"), "-O3", *words],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log)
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
