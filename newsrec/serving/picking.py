"""Picking the top stories, with reasons, for one batch of lists."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from newsrec import pipeline
from newsrec.families import Family
from newsrec.rules.editor import Editor
from newsrec.serving.model import Model
from newsrec.warehouse.scope import Scope

POPULARITY = Family("popularity", "history", is_own=False)

_EXAMPLES = """
    select p.example_id, p.group_id, l.user_id, p.article_id, l.occurred_at, null::double as label, l.split, l.fold,
        l.counted_at, l.page_article_id
    from picks as p inner join lists as l using (group_id)
"""
_DESCRIBED = """
    select p.*, a.title, a.url, reasons.reason
    from picks as p inner join reasons using (example_id)
    left join (from articles semi join picks using (article_id)) as a using (article_id)
    order by p.group_id, p.rank
"""


@dataclass(frozen=True)
class Picking:
    """The work done on each batch of lists. A list has the id that it was `asked_as`, and may be a fallback."""

    model: Model
    editor: Editor
    task: str  # whose candidates are ranked

    @property
    def views(self) -> list[str]:
        if self.task != self.model.task:
            return []  # another task's features are computed under other settings, so none can be made ahead
        return ["reasons", "ruled_out", *(family.view for family in self.model.families)]

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Rows of `group_id`, `rank`, `article_id`, `score`, `title`, `url`, `reason`, and the minima each meets."""
        fallbacks = batch.filter("is_fallback" if batch["user_id"].count() else False)["group_id"]
        [picks] = pipeline.rules(scope, batch, self.editor, lambda _: {0: self._scored(scope, fallbacks)}).values()
        # Later candidates were scored among themselves, and rank below the shortlist whatever they scored.
        floor = pl.col("score").filter(round=1).min().over("group_id")
        score = pl.when(pl.col("round") > 1).then(pl.min_horizontal("score", floor)).otherwise("score")
        rank = pl.col("rank").cast(pl.Int32)
        yield described(scope, picks.select("group_id", rank, "article_id", "^at_least .*$", score=score))

    def _scored(self, scope: Scope, fallbacks: pl.Series) -> pl.DataFrame:
        if self.model.task == self.task:
            scored = pipeline.scores(pipeline.features(scope, self.model.families), self.model)
        else:
            scope.pin("examples")
            scope.configure(task=self.model.task)
            scored = pipeline.scores(pipeline.features(scope, self.model.families), self.model)
            scope.configure(task=self.task)
        if len(fallbacks):
            most_read = pipeline.scores(pipeline.features(scope, [POPULARITY]), self.model.most_read)["score"]
            is_fallback = pl.col("group_id").is_in(fallbacks.implode())
            scored = scored.with_columns(score=pl.when(is_fallback).then(most_read).otherwise("score"))
        scope.restore("examples")
        return scored


def described(scope: Scope, picks: pl.DataFrame) -> pl.DataFrame:
    """Stories of the scope's current lists, each with its `title`, `url` and `reason`."""
    scope.materialise("lists")
    with scope.lend(picks.with_row_index("example_id").cast({"example_id": pl.Int64}), "picks"):
        scope.replace("examples", _EXAMPLES)
        scope.materialise("reasons", "first_logs")
        made = scope.frame(_DESCRIBED)
    scope.restore("examples")
    return made.drop("example_id")
