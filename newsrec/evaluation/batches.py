"""Cutting lists into batches, so that memory is bounded by the batch and not by the data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

import polars as pl

from newsrec.limits import limits
from newsrec.progress import log
from newsrec.warehouse.scope import Scope

MOST_TRAINING_DAYS = 180  # for topn: each day's lists need the whole catalogue ranked
MOST_TRAINING_READER_DAYS = 5000

_SIZED = """
    select lists.*, coalesce(l.list_size, s.shortlist_size) as size
    from lists cross join settings as s
    left join click_lists as l on lists.group_id = l.group_id and s.task = 'click'
"""

T = TypeVar("T")


class Runner(Protocol):
    """Does some work on each batch of lists, and yields the results in the batches' order."""

    def __call__(
        self, scope: Scope, work: Callable[[Scope], Iterable[T]], batches: Sequence[pl.DataFrame]
    ) -> Iterator[T]: ...


def sized_lists(scope: Scope) -> pl.DataFrame:
    """The scope's `lists` in time order, each with its number of examples in `size`."""
    return scope.frame(_SIZED).sort("occurred_at", "group_id")


def batches(lists: pl.DataFrame) -> list[pl.DataFrame]:
    """Rows of `sized_lists`, cut into consecutive batches of `lists` rows of about equal size."""
    total = int(lists["size"].sum())
    count = -(-total // limits.batch_rows)
    numbered = lists.with_columns(size=(pl.col("size").cast(pl.Int64).cum_sum() - 1) * count // max(total, 1))
    return numbered.partition_by("size", include_key=False)


def training_batch(lists: pl.DataFrame, task: str) -> pl.DataFrame:
    """The one batch that models learn from: all of these training lists, or a seeded sample if they are too many."""
    if task == "topn":
        lists = lists.filter(pl.col("occurred_at").rank("dense", descending=True) <= MOST_TRAINING_DAYS)
    lists = lists.sort(pl.col("group_id").hash()).filter(pl.col("size").cast(pl.Int64).cum_sum() <= limits.batch_rows)
    return (lists.head(MOST_TRAINING_READER_DAYS) if task == "topn" else lists).drop("size")


def run_here(scope: Scope, work: Callable[[Scope], Iterable[T]], batches: Sequence[pl.DataFrame]) -> Iterator[T]:
    """Do `work` on each batch of lists in turn, in this process."""
    for number, batch in enumerate(batches, start=1):
        if len(batches) > 1:
            log.info("Batch %d of %d", number, len(batches))
        scope.replace("lists", batch)
        yield from work(scope)
