"""Time and memory on large simulated data. These figures say nothing of accuracy."""

from pathlib import Path

from benchmarks.every_command import DASHBOARD_VIEWS, slowest_query
from benchmarks.timing import Command, header, newsrec, row, script, timed


def run(scratch: Path) -> None:
    header("simulated data", "work", "seconds", "GB")
    compare = ("compare", "--task", "click", "--models", "auto")
    for name, layout, scale, work in (
        ("EB-NeRD demo's size", "ebnerd", 0.1, compare),
        ("ten times that", "ebnerd", 1, compare),
        ("MIND-large's shape", "mind", 1, compare),
        ("500,000 readers, 50,000 stories", "events", 1, ("recommend", "--all", "--format", "csv")),
    ):
        folder, copy = scratch / f"{layout}-{scale}", scratch / f"{layout}-{scale}.published.duckdb"
        timed(script("simulated_data", layout, folder, "--scale", scale))
        steps: list[Command] = [("load", folder), work, ("report", "-o", scratch / "report.html"), ("publish", copy)]
        for step in steps if work is compare else steps[:2]:
            timing = timed(newsrec(*step, "--db", f"{folder}.duckdb"))
            row(name, step[0], timing.seconds, timing.peak_gb)
        if copy.exists():
            row(name, "slowest dashboard query", slowest_query(copy, DASHBOARD_VIEWS), "")
            row(name, f"the report is {(scratch / 'report.html').stat().st_size / 1e6:.2f} MB", "", "")
