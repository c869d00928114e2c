"""The stages that `compare`, `predict`, `recommend` and `audit` all run:

    lists → candidates → features → scores → rules

The task's SQL supplies the first two. Each stage materialises what it reads in the run's scope, so that later stages
and later batches find it there.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from newsrec.families import Family, family_columns
from newsrec.models.rankers.base import Scores
from newsrec.paths import PathLike
from newsrec.state import refresh_if_stale
from newsrec.warehouse.file import Warehouse, open_warehouse
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

_LIST_COLUMNS = ("group_id", "user_id", "occurred_at", "due_at", "history_id", "size")  # of `task_lists`
_OFFER = "select $1::varchar[] as excluded, $2::integer as fewest, $3::integer as per_section"


@dataclass(frozen=True)
class Offer:
    """What may go on a shortlist. See the view `task_offer`."""

    excluded: tuple[str, ...] = ()
    fewest: int = 0
    per_section: int | None = None


class Scorer(Protocol):
    def score(self, examples: pl.DataFrame) -> Scores: ...


@contextmanager
def opened(db: PathLike) -> Iterator[tuple[Warehouse, Scope]]:
    """The file with its stored state up to date, and a scope to run the stages in."""
    with open_warehouse(db) as warehouse:
        refresh_if_stale(warehouse)
        with Scope(warehouse, is_refreshed=True) as scope:
            scope.materialise("task_periods")
            yield warehouse, scope


def lists(scope: Scope) -> pl.DataFrame:
    """The task's lists in time order, each with its `split`, and its number of examples in `size`."""
    scope.materialise("lists")
    rows = scope.frame("select l.*, lists.split from task_lists as l inner join lists using (group_id)")
    if rows["size"].has_nulls():
        rows = rows.with_columns(pl.col("size").fill_null(shortlist_length(scope)))
    return rows.sort("occurred_at", "group_id")


def shortlist_length(scope: Scope) -> int:
    scope.materialise("shortlist_length")
    return scope.value("from shortlist_length")


def candidates(scope: Scope, batch: pl.DataFrame, offer: Offer | None = None) -> None:
    """Make `examples` the candidates of this batch of lists. A list whose `due_at` is null gets no labels."""
    choose_lists(scope, batch)
    if offer:
        scope.replace("task_offer", _OFFER, list(offer.excluded), offer.fewest, offer.per_section)
    if batch["due_at"].count() == 0 < len(batch):
        scope.empty(scope.task.view("truth"))
    scope.materialise("examples")


def choose_lists(scope: Scope, batch: pl.DataFrame) -> None:
    """The first half of `candidates`. What was materialised for the same batch is kept."""
    rows = batch.select(_LIST_COLUMNS)
    if not ("task_lists" in scope.replaced and scope.frame("from task_lists").equals(rows)):
        scope.replace("task_lists", rows)


def features(scope: Scope, families: Iterable[Family]) -> pl.DataFrame:
    """The examples in time order, with a Float32 column `family.column` for each feature.

    Null stands for a missing row and for any value that is not a finite number.
    """
    scope.materialise("examples")
    examples = scope.frame("select * exclude (counted_at) from examples").sort("occurred_at", "group_id", "example_id")
    return examples.hstack([c for family in families for c in family_columns(scope, family, examples["example_id"])])


def scores(examples: pl.DataFrame, model: Scorer) -> pl.DataFrame:
    """The examples with the model's `score` in place of their features."""
    return examples.select(pl.exclude(r"^.*\..*$"), score=model.score(examples))


def rules(scope: Scope, scored: pl.DataFrame, k: int | None = None, per_section: int | None = None) -> pl.DataFrame:
    """Each list in order, with a `rank` from 1: its best `k`, and at most `per_section` of any section.

    Ties go by a seeded draw, never by label or file order. Stories with no section are not capped.
    """
    draw = pl.struct("user_id", "article_id").hash(SEED)
    ordered = scored.sort("group_id", "score", draw, descending=[False, True, False])
    if per_section is not None:
        sections = scope.frame("select article_id, section from story_basics")
        ordered = ordered.join(sections, "article_id", "left", maintain_order="left")
        nth = pl.int_range(pl.len()).over("group_id", "section")
        ordered = ordered.filter((nth < per_section) | pl.col("section").is_null()).drop("section")
    ranked = ordered.with_columns(rank=pl.int_range(1, pl.len() + 1).over("group_id"))
    return ranked if k is None else ranked.filter(pl.col("rank") <= k)
