"""Cutting lists into batches, so that memory is bounded by the batch and not by the data."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

import polars as pl

from newsrec import pipeline
from newsrec.limits import limits
from newsrec.progress import log
from newsrec.tasks.base import Learning
from newsrec.warehouse.scope import Scope

T_co = TypeVar("T_co", covariant=True)


class Work(Protocol[T_co]):
    """What is done on each batch: the same object runs in this process or on a cluster's workers."""

    @property
    def views(self) -> Iterable[str]:
        """The views that it reads. A cluster is handed their inputs ready-made, if those do not depend on the batch."""

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterable[T_co]:
        """The results for a batch of lists."""


class Runner:
    """Does work on one batch of lists after another, in this process."""

    @contextmanager
    def head_start(self, scope: Scope, views: Iterable[str], lists: pl.DataFrame) -> Iterator[None]:
        """Materialise these views for the first batch of the next `run`, while the block does without the scope."""
        if limits.threads == 1 or lists.is_empty():
            yield
            return
        pipeline.choose_lists(scope, batches(lists)[0])
        with scope.materialising(views):
            yield

    def run(self, scope: Scope, work: Work[T_co], lists: pl.DataFrame) -> Iterator[T_co]:
        """The results for these lists, in order."""
        parts = batches(lists)
        for number, batch in enumerate(parts, start=1):
            if len(parts) > 1:
                log.info("Batch %d of %d", number, len(parts))
            yield from work(scope, batch)


def batches(lists: pl.DataFrame, at_least: int = 1) -> list[pl.DataFrame]:
    """The lists, cut into consecutive batches with about equally many examples."""
    ends = lists["size"].cast(pl.Int64).cum_sum()
    total = ends[-1] if len(ends) else 1
    count = max(-(-total // limits.batch_rows), at_least)
    return lists.with_columns(batch=(ends - 1) * count // total).partition_by("batch", include_key=False)


def training_batch(lists: pl.DataFrame, learning: Learning) -> pl.DataFrame:
    """The one batch that models learn from: all of these training lists, or a seeded sample if they are too many."""
    day, draw = pl.col("occurred_at").dt.date(), [pl.col("group_id").hash()]
    if learning.most_days:
        lists = lists.filter(day.rank("dense", descending=True) <= learning.most_days)
        if lists["user_id"].count():  # one reader's lists of a day share much of their work, so are drawn together
            draw.insert(0, pl.struct("user_id", day).hash())
    return lists.sort(draw).filter(pl.col("size").cast(pl.Int64).cum_sum() <= limits.batch_rows)[: learning.most_lists]
