"""Stored runs, read by the query files that the report also shows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from string import Template
from typing import Any, TypeAlias

import polars as pl
from jinja2 import BaseLoader, Environment

from newsrec.errors import NewsrecError
from newsrec.tasks import TASKS
from newsrec.tasks.schedule import DAY, Schedule
from newsrec.warehouse.connection import literal
from newsrec.warehouse.file import Warehouse

Row: TypeAlias = dict[str, Any]

KINDS = ("experiment read", *(f"compare {task}" for task in TASKS), "study ratings", "study reads")


@dataclass(frozen=True)
class Query:
    """SQL that runs as it stands, and its rows."""

    sql: str
    frame: pl.DataFrame

    @property
    def rows(self) -> list[Row]:
        return self.frame.to_dicts()


@dataclass(frozen=True)
class Results:
    db: Warehouse
    files: BaseLoader

    def sql(self, name: str, **values: str | int) -> str:
        """The text of queries/NAME.sql, with each `$name` in it replaced by its value."""
        text = self.files.get_source(Environment(), f"queries/{name}.sql")[0]
        literals = {key: literal(value) if isinstance(value, str) else value for key, value in values.items()}
        return Template(text).safe_substitute(literals).strip()

    def query(self, name: str, **values: str | int) -> Query:
        sql = self.sql(name, **values)
        return Query(sql, self.db.frame(sql))

    def runs(self, run_ids: Sequence[int]) -> list["StoredRun"]:
        """These runs, or else the latest of each kind. They come by kind, and within a kind as they were named."""
        stored = {row["run_id"]: row for row in self.db.frame("from runs order by run_id").to_dicts()}
        if not stored:
            raise NewsrecError("There is nothing to report yet. Run `newsrec compare` first.")
        for run_id in run_ids:
            if run_id not in stored:
                choices = ", ".join(f"{row['run_id']} ({row['kind']})" for row in list(stored.values())[-10:])
                raise NewsrecError(f"There is no run {run_id}. The latest runs are: {choices}.")
        chosen = dict.fromkeys(run_ids) or stored
        as_json = ("settings", "view_versions", "libraries", "timings")
        runs = [StoredRun(self, **stored[i] | {key: json.loads(stored[i][key]) for key in as_json}) for i in chosen]
        if not run_ids:  # daily lists and fresher ones answer different questions
            runs = [*{(run.kind, run.schedule and run.schedule.every < DAY): run for run in runs}.values()]
        return sorted(runs, key=lambda run: KINDS.index(run.kind))


@dataclass(frozen=True)
class StoredRun:
    """A row of `runs`."""

    results: Results
    run_id: int
    kind: str
    started_at: datetime
    seconds: float
    settings: Row
    seed: int
    data_version: str
    view_versions: dict[str, str]
    libraries: dict[str, str]
    timings: dict[str, float]
    notes: list[str]

    @property
    def task(self) -> str:
        """The second word of the kind: rating, click or topn; for a study, ratings or reads."""
        return self.kind.split()[1]

    @property
    def schedule(self) -> Schedule | None:
        """When the lists that it compared were remade, unless they came from a log."""
        usual = TASKS[self.task].every if self.kind.startswith("compare") else None
        return Schedule.of_run(self.settings, usual) if usual else None

    @property
    def subject(self) -> tuple[str, Schedule | None]:
        """Two runs with the same subject can be set against each other."""
        return self.kind, self.schedule

    def query(self, name: str, **values: str | int) -> Query:
        return self.results.query(name, **{"run_id": self.run_id, **values})


def differing(first: Row, second: Row) -> list[str]:
    """The keys whose values differ, or that only one side has."""
    return sorted(key for key in first.keys() | second.keys() if first.get(key) != second.get(key))
