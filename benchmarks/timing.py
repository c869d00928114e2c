"""Timing whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parent.parent
Command = Sequence[object]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_gb: float
    output: str  # the end of the last command's


def newsrec(*args: object) -> Command:
    return [sys.executable, "-m", "cli", *args]


def script(module: str, *args: object) -> Command:
    return [sys.executable, "-m", f"benchmarks.{module}", *args]


def timed(*commands: Command) -> Timing:
    """Run commands one after another: their total time, and the most memory that any of them took."""
    seconds, peak = 0.0, 0
    for command in commands:
        with TemporaryFile() as out, TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen([*map(str, command)], cwd=ROOT, stdout=out, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, peak = seconds + time.perf_counter() - started, max(peak, usage.ru_maxrss)
            process.returncode = os.waitstatus_to_exitcode(status)
            stream = errors if process.returncode else out
            stream.seek(max(stream.seek(0, os.SEEK_END) - 100_000, 0))
            output = stream.read().decode(errors="replace")
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Timing(seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024), output)


def row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))
