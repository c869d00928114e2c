"""Picking the top stories, with reasons, for one batch of readers."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from newsrec import pipeline
from newsrec.families import Family
from newsrec.serving.stored_model import Model
from newsrec.tasks import LISTS_FOR_READERS
from newsrec.warehouse.scope import Scope

POPULARITY = Family("popularity", "history", is_own=False)

_OUTPUT = """
    select p.asked_as as user_id, p.rank::integer as rank, p.article_id, a.title, a.url, p.score, reasons.reason,
        p.is_fallback
    from picks as p inner join articles as a using (article_id) inner join reasons using (example_id)
    order by p.group_id, p.rank
"""


@dataclass(frozen=True)
class Picking:
    """The work done on each batch of readers. A list has the id that it was `asked_as`, and may be a fallback."""

    model: Model
    task: str  # the one that the model learnt, whose features it needs
    k: int
    offer: pipeline.Offer

    @property
    def views(self) -> list[str]:
        if self.task != LISTS_FOR_READERS.name:
            return []  # another task's features are computed under other settings, so none can be made ahead
        return ["reasons", *(family.view for family in self.model.families)]

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterator[pl.DataFrame]:
        pipeline.candidates(scope, batch, self.offer)
        popularity = pipeline.features(scope, [POPULARITY])
        personal = pipeline.scores(self._features(scope), self.model)["score"]
        scored = pipeline.scores(popularity, self.model.most_read)
        scored = scored.join(batch.select("group_id", "asked_as", "is_fallback"), "group_id", maintain_order="left")
        scored = scored.with_columns(pl.when("is_fallback").then("score").otherwise(personal))
        picks = pipeline.rules(scope, scored, self.k, self.offer.per_section)
        with scope.lend(picks, "picks"):
            scope.replace("examples", "from examples semi join picks using (example_id)")  # only these need reasons
            scope.materialise("reasons")
            made = scope.frame(_OUTPUT)
        scope.restore("examples")
        yield made

    def _features(self, scope: Scope) -> pl.DataFrame:
        if self.task == scope.task.name:
            return pipeline.features(scope, self.model.families)
        scope.pin("examples")
        scope.configure(task=self.task)
        features = pipeline.features(scope, self.model.families)
        scope.configure(task=LISTS_FOR_READERS.name)
        return features
