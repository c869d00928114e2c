"""The audit's experiment: cut the data back to what one list could know, and see which features move.

A cut tests every example up to that list for far-reaching leaks, such as an all-time mean. Only the list itself is
tested for near ones, such as its own label. So lists are chosen until each column has been cut where it is telling.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import polars as pl

from newsrec import pipeline
from newsrec.evaluation.audit_copy import Copy
from newsrec.families import BrokenFamily, Family, feature_columns
from newsrec.warehouse.scope import Scope

MOST_CUTS = 12

PASSES = "passes"
OWN_LABEL = "sees its own label"
FUTURE = "sees the future"
BOTH = "sees its own label and the future"
UNSTEADY = "changes from run to run"


@dataclass(frozen=True)
class Finding:
    """A verdict on a column. One that fails comes with an example that shows it."""

    verdict: str = PASSES
    user_id: str | None = None
    article_id: str | None = None
    occurred_at: datetime | None = None
    value: float | None = None
    altered_value: float | None = None


class Trials:
    """Tests feature families in a scope of its own. `broken` says why, for each that cannot be computed."""

    def __init__(self, scope: Scope, families: Sequence[Family]) -> None:
        self._copy = Copy(scope, [family.view for family in families])
        self._families = families
        self.broken: dict[str, str] = {}
        self._real = self._read(families)
        self._columns = feature_columns(self._real, families)

    def findings(self) -> dict[str, Finding]:
        """The verdict on each `family.column`."""
        own: dict[str, Finding] = {}
        future: dict[str, Finding] = {}
        for target, columns in self._cuts():
            self._copy.cut(target["group_id"].item())
            altered = self._read(self._families_of(columns))
            comparable = pl.col("occurred_at") <= target["occurred_at"].item()
            if fold := target["fold"].item():
                comparable &= pl.col("fold") == fold
            self._explain(altered.filter(comparable), own, future)

        found = future | {c: replace(f, verdict=BOTH if c in future else OWN_LABEL) for c, f in own.items()}
        if found:
            self._copy.reset()
            again = self._read(self._families_of(found))
            found |= self._examples(self._moved(self._real, again), again, UNSTEADY)
        return {column: found.get(column, Finding()) for column in self._columns}

    def _cuts(self) -> Iterator[tuple[pl.DataFrame, list[str]]]:
        """A list to cut at, and the columns to compute there, until each occasion and column has had one."""
        if self._real.is_empty():
            return
        occasions = _occasions(self._real, self._copy.scope)
        marks = self._real.select("group_id", "occurred_at", "fold").hstack([*occasions, *self._telling()])
        lists = marks.group_by("group_id", "occurred_at", "fold").agg(pl.all().any()).sort(pl.col("group_id").hash())
        waiting = [name for name in (*occasions.columns, *self._columns) if lists[name].any()]
        for _ in range(MOST_CUTS):
            if not waiting:
                return
            # Occasions come first, and the columns that are telling there come along free.
            worth = pl.sum_horizontal(pl.col(n) * (len(waiting) if n in occasions else 1) for n in waiting)
            target = lists.filter(worth == worth.max()).head(1)
            met = [name for name in waiting if target[name].item()]
            yield target, self._columns if set(met) & set(occasions.columns) else met
            waiting = [name for name in waiting if name not in met]

    def _telling(self) -> Iterator[pl.Series]:
        """For each column, the examples at which a rare leak would show.

        These are where it reads labels by another way than `facts`, or else where it has not its usual value.
        """
        scope = self._copy.scope
        scope.pin("facts")
        self._copy.change_labels(self._real["group_id"].unique().to_list())
        moved = self._moved(self._real, self._read(self._families))
        moved = self._real.select("example_id").join(moved, "example_id", "left", maintain_order="left")
        scope.restore("facts")
        for column in self._columns:
            values = self._real[column]
            is_suspect = column in moved and moved[column].any()
            yield moved[column].fill_null(False) if is_suspect else values.ne_missing(values.mode().sort().head(1))

    def _explain(self, altered: pl.DataFrame, own: dict[str, Finding], future: dict[str, Finding]) -> None:
        """Put each move down to the list's own labels, by changing those alone, or to something else."""
        moved = self._moved(self._real, altered)
        is_relabelled = pl.col("label").any().over("group_id")
        future |= self._examples(moved.filter(~is_relabelled), altered, FUTURE) | future
        moved = moved.filter(is_relabelled)
        waiting = [c for c in self._columns if c in moved and moved[c].any() and not (c in own and c in future)]
        while waiting:
            best = moved.sort(pl.sum_horizontal(waiting), "occurred_at", "group_id").tail(1)["group_id"].item()
            here = moved.filter(group_id=best)
            columns = [column for column in waiting if here[column].any()]
            self._copy.change_labels([best])
            relabelled = self._read(self._families_of(columns)).filter(group_id=best)
            own |= self._examples(self._moved(self._real, relabelled), relabelled, OWN_LABEL) | own
            future |= self._examples(self._moved(relabelled, altered), altered, FUTURE) | future
            waiting = [column for column in waiting if column not in columns]

    def _moved(self, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
        """For the examples in both, whether the label and each column differ by more than rounding."""

        def differs(column: str) -> pl.Expr:
            old, new = pl.col(column), pl.col(f"{column} after")
            noise = 1e-6 * old.abs() + (1e-5 * (self._real[column].to_frame().std().item() or 0) + 1e-12)
            return ((old - new).abs() > noise).fill_null(old.is_null() != new.is_null())

        columns = [column for column in ("label", *self._columns) if column in before and column in after]
        both = before.join(after.select("example_id", *columns), "example_id", suffix=" after", maintain_order="left")
        return both.select("example_id", "group_id", "occurred_at", *map(differs, columns))

    def _examples(self, moved: pl.DataFrame, altered: pl.DataFrame, verdict: str) -> dict[str, Finding]:
        """The latest example that moved, for each column that has one."""
        findings = {}
        for column in self._columns:
            if column in moved and moved[column].any():
                example_id = moved.filter(column)["example_id"][-1]
                real = self._real.filter(example_id=example_id).select("user_id", "article_id", "occurred_at", column)
                user_id, article_id, occurred_at, value = real.row(0)
                altered_value = altered.filter(example_id=example_id)[column].item()
                findings[column] = Finding(verdict, user_id, article_id, occurred_at, value, altered_value)
        return findings

    def _families_of(self, columns: Collection[str]) -> list[Family]:
        return [family for family in self._families if any(c.startswith(f"{family.name}.") for c in columns)]

    def _read(self, families: Iterable[Family]) -> pl.DataFrame:
        while True:
            try:
                return pipeline.features(self._copy.scope, [f for f in families if f.name not in self.broken])
            except BrokenFamily as error:
                self.broken[error.family] = error.problem


def _occasions(examples: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    """Marks the examples at which the clock is easily got wrong, and the middle of training and of the test."""
    time = pl.col("occurred_at")
    is_test = pl.col("split") == "test"
    is_middle = time.is_between(time.quantile(0.3, "lower"), time.quantile(0.7, "higher")).over(is_test)
    marks = {"training": is_middle & ~is_test, "test": is_middle & is_test}
    for key in ("user_id", "article_id", "fold"):  # with times there is one fold, so that key stands for everyone
        wait = pl.when(pl.col("group_id") != pl.col("group_id").shift()).then(time.diff()).over(key)
        marks[f"tie of {key}"] = wait == timedelta(0)
        if scope.task.log == "impressions":
            marks[f"pending click of {key}"] = wait.is_between(timedelta(0), timedelta(minutes=5), "right")
    return examples.select(**marks).fill_null(False)
