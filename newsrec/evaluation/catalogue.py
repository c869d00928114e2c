"""Choosing each list's best stories from the whole catalogue. Ties go by a seeded draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.reads.base import places
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

_LABELLED = """
    select p.group_id, lists.user_id, p.article_id, lists.occurred_at, coalesce(t.label, 0) as label, p.score
    from picks as p inner join lists using (group_id) left join {truth} as t using (group_id, article_id)
    order by p.group_id, p.score desc
"""


class Catalogue:
    """Every story that each of a scope's lists may hold, for rankers that score them all."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        scope.materialise("lists", "already_read", scope.task.view("catalogue"), scope.task.view("truth"))
        lists = scope.frame("select group_id, user_id, occurred_at from lists order by user_id, occurred_at")
        offered = scope.frame(f"select occurred_at, article_id from {scope.task.view('catalogue')}")
        days, self._users = lists["occurred_at"].unique().sort(), lists["user_id"].unique(maintain_order=True)
        stories = scope.frame(
            "select article_id from story_basics"
        ).to_series()  # all, so that no batch has its own draw
        self._stories = stories.gather(stories.hash(SEED).arg_sort())
        self._groups = lists["group_id"]
        self._reader, self._day = places(lists["user_id"], self._users), places(lists["occurred_at"], days)
        self._is_closed = np.ones((len(days), len(stories)), bool)
        self._is_closed[places(offered["occurred_at"], days), places(offered["article_id"], self._stories)] = False
        read = scope.frame("from already_read")
        cells = np.column_stack([places(read["group_id"], self._groups), places(read["article_id"], self._stories)])
        cells = cells[cells[:, 1] >= 0]
        self._read = cells[cells[:, 0].argsort()]

    def top(self, ranker: PerReader, k: int) -> pl.DataFrame:
        """Each list's best `k` stories, as rows of `examples` with a `score`."""
        k, first, picks = min(k, len(self._stories)), 0, []
        for block in ranker.score_stories(self._users, self._stories):
            start, stop = np.searchsorted(self._reader, [first, first + len(block)])
            for low in range(start, stop, 256):
                rows = np.arange(low, min(low + 256, stop))
                scores = np.where(self._is_closed[self._day[rows]], -np.inf, block[self._reader[rows] - first])
                read = self._read[slice(*np.searchsorted(self._read[:, 0], [low, rows[-1] + 1]))]
                scores[read[:, 0] - low, read[:, 1]] = -np.inf
                best = np.argpartition(-scores, k - 1, axis=1)[:, :k].copy()  # a view would keep every column
                picks.append((rows.repeat(k), best.ravel(), np.take_along_axis(scores, best, 1).ravel()))
            first += len(block)
        return self._labelled(picks)

    def drawn(self, k: int) -> pl.DataFrame:
        """As `top` for random scores, without scoring every story."""
        offered, picks = [np.flatnonzero(~is_closed) for is_closed in self._is_closed], []
        bounds = np.searchsorted(self._read[:, 0], np.arange(len(self._groups) + 1))
        for row, (group, day) in enumerate(zip(self._groups, self._day, strict=True)):
            read, rng = self._read[bounds[row] : bounds[row + 1], 1], np.random.default_rng([SEED, group])
            stories = rng.choice(offered[day], min(k + len(read), len(offered[day])), replace=False)
            best = stories[~np.isin(stories, read)][:k]
            picks.append((np.full(len(best), row), best, rng.random(len(best))))
        return self._labelled(picks)

    def _labelled(self, picks: Sequence[tuple[NDArray[Any], ...]]) -> pl.DataFrame:
        rows, columns, scores = map(np.concatenate, zip(*picks, strict=True))
        frame = pl.DataFrame([self._groups.gather(rows), self._stories.gather(columns), pl.Series("score", scores)])
        with self._scope.lend(frame.filter(pl.col("score").is_finite()), "picks"):
            return self._scope.frame(_LABELLED.format(truth=self._scope.task.view("truth")))
