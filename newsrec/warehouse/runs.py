"""Storing a run: all of its results, or none."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version

import polars as pl

from newsrec.progress import log, timed_steps
from newsrec.tasks import TASKS
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.notebook import as_html
from newsrec.warehouse.settings import utc_now
from newsrec.warehouse.stored import data_version

SEED = 0
_RUNNERS_UP = ("rmse", "mae", "mrr", "ndcg@5", "recall@10", "caught@10", "coverage@5", "coverage@10")
_ABLATIONS = """
    select model, feature_set, left_out, metric, value_without, difference, low, high, is_unverified from ablations
    where run_id = $1 and slice = 'all' and list_contains($2::varchar[], metric) order by rowid
"""


@dataclass(frozen=True)
class Run:
    """A stored run. `metrics` holds its headline figures; the rest is in the result tables, under `run_id`."""

    run_id: int
    kind: str
    metrics: pl.DataFrame
    notes: list[str]
    ablations: pl.DataFrame = field(default_factory=pl.DataFrame)  # what each family of yours adds to the main metric
    slices: pl.DataFrame = field(default_factory=pl.DataFrame)  # as `metrics`, for each value of the `by` columns

    @property
    def leaderboard(self) -> pl.DataFrame:
        """A comparison's `metrics` with a row for each model, best first, and the main metric's interval."""
        task = TASKS[self.metrics["task"][0]]
        main = task.main_metric
        key = ["model", "feature_set"]
        headline = self.metrics.filter(metric=main).select(*key, pl.col("value").alias(main), "low", "high", "n")
        others = self.metrics.filter(pl.col("metric").is_in(_RUNNERS_UP)).pivot("metric", index=key, values="value")
        return headline.join(others, key, "left").sort(main, *key, descending=[task.sign > 0, False, False])

    def _repr_html_(self) -> str:
        figures = self.leaderboard if self.kind.startswith("compare") else self.metrics
        return as_html(f"Run {self.run_id}: {self.kind}", figures, self.ablations, self.slices, *self.notes)


@dataclass
class RunWriter:
    db: Connection
    run_id: int
    kind: str
    settings: dict[str, object]
    notes: list[str] = field(default_factory=list)

    def add(self, table: str, rows: pl.DataFrame) -> None:
        """Store rows in a result table, under this run."""
        self.db.append(table, rows.with_columns(run_id=pl.lit(self.run_id)))

    def note(self, text: str) -> None:
        """Tell the user something now, and again in the report."""
        log.info("Note: %s", text)
        self.notes.append(text)

    def result(self, metrics: pl.DataFrame) -> Run:
        main = [task.main_metric for task in TASKS.values() if task.name == self.settings.get("task")]
        return Run(self.run_id, self.kind, metrics, self.notes, self.db.frame(_ABLATIONS, self.run_id, main))


@contextmanager
def record_run(warehouse: Connection, kind: str, settings: Mapping[str, object]) -> Iterator[RunWriter]:
    """Open a run. It is stored, with the data and view versions that it used, only if the block ends well.

    Kinds are `compare rating`, `study reads` and so on. Do the work in a `Scope`, which is outside the transaction.
    """
    started_at, started = utc_now(), time.perf_counter()
    with warehouse.transaction(), timed_steps() as timings:
        run = RunWriter(warehouse, warehouse.value("select coalesce(max(run_id), 0) + 1 from runs"), kind, {**settings})
        yield run
        row = {
            "kind": kind,
            "started_at": started_at,
            "seconds": time.perf_counter() - started,
            "settings": json.dumps(run.settings, default=str),
            "seed": SEED,
            "data_version": data_version(warehouse),
            "view_versions": json.dumps(dict(warehouse.rows("select view_name, version from view_catalog order by 1"))),
            "libraries": json.dumps({name: version(name) for name in ("duckdb", "polars", "scikit-learn")}),
            "timings": json.dumps({label: round(seconds, 3) for label, seconds in timings.items()}),
            "notes": run.notes,
        }
        run.add("runs", pl.DataFrame([row], schema_overrides={"notes": pl.List(pl.String)}))
