"""Cutting lists into batches, so that memory is bounded by the batch and not by the data."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

import polars as pl

from newsrec.limits import limits
from newsrec.progress import log
from newsrec.warehouse.scope import Scope

MOST_TRAINING_DAYS = 180  # for topn: each day's lists need the whole catalogue ranked
MOST_TRAINING_READER_DAYS = 5000

_SIZED = """
    select lists.*, coalesce(l.list_size, (select stories from shortlist_length)) as size
    from lists cross join settings as s
    left join click_lists as l on lists.group_id = l.group_id and s.task = 'click'
"""

T_co = TypeVar("T_co", covariant=True)


class Work(Protocol[T_co]):
    """What is done on each batch: the same object runs in this process or on a cluster's workers."""

    @property
    def views(self) -> Iterable[str]:
        """The views that it reads. A cluster is handed their inputs ready-made, if those do not depend on the batch."""

    def __call__(self, scope: Scope) -> Iterable[T_co]:
        """The results for the scope's current `lists`."""


class Runner:
    """Does work on one batch of lists after another, in this process."""

    @contextmanager
    def head_start(self, scope: Scope, views: Iterable[str], lists: pl.DataFrame) -> Iterator[None]:
        """Cache these views for the first batch of the next `run`, while the block does without the scope."""
        if limits.threads == 1 or lists.is_empty():
            yield
            return
        scope.replace("lists", batches(lists)[0])
        with scope.preparing(views):
            yield

    def run(self, scope: Scope, work: Work[T_co], lists: pl.DataFrame) -> Iterator[T_co]:
        """The results for rows of `sized_lists`, in order."""
        parts = batches(lists)
        for number, batch in enumerate(parts, start=1):
            if len(parts) > 1:
                log.info("Batch %d of %d", number, len(parts))
            if not ("lists" in scope.replaced and scope.frame("from lists").equals(batch)):  # else keep the cache
                scope.replace("lists", batch)
            yield from work(scope)


def sized_lists(scope: Scope) -> pl.DataFrame:
    """The scope's `lists` in time order, each with its number of examples in `size`."""
    return scope.frame(_SIZED).sort("occurred_at", "group_id")


def batches(lists: pl.DataFrame, at_least: int = 1) -> list[pl.DataFrame]:
    """Rows of `sized_lists`, cut into consecutive batches of about equal size, as rows of `lists`."""
    ends = lists["size"].cast(pl.Int64).cum_sum()
    total = ends[-1] if len(ends) else 1
    count = max(-(-total // limits.batch_rows), at_least)
    return lists.with_columns(size=(ends - 1) * count // total).partition_by("size", include_key=False)


def training_batch(lists: pl.DataFrame, task: str) -> pl.DataFrame:
    """The one batch that models learn from: all of these training lists, or a seeded sample if they are too many."""
    if task == "topn":
        lists = lists.filter(pl.col("occurred_at").rank("dense", descending=True) <= MOST_TRAINING_DAYS)
    lists = lists.sort(pl.col("group_id").hash()).filter(pl.col("size").cast(pl.Int64).cum_sum() <= limits.batch_rows)
    return (lists.head(MOST_TRAINING_READER_DAYS) if task == "topn" else lists).drop("size")
