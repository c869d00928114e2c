"""Picking the top stories, with reasons, for one batch of readers."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from newsrec.evaluation.features import Family, read_features
from newsrec.evaluation.top_lists import best_first, first_of_each
from newsrec.serving.filters import Filters
from newsrec.serving.stored_model import Model
from newsrec.warehouse.scope import Scope

POPULARITY = Family("popularity", "history", is_own=False)

_OUTPUT = """
    select l.user_id, p.rank::integer as rank, p.article_id, a.title, a.url, p.score, reasons.reason, l.is_fallback
    from picks as p inner join lists as l using (group_id) inner join articles as a using (article_id)
    inner join reasons using (example_id) order by l.group_id, p.rank
"""


@dataclass(frozen=True)
class Picking:
    """The work done on each batch of readers."""

    model: Model
    task: str
    k: int
    filters: Filters

    @property
    def views(self) -> list[str]:
        # Another task's features are computed under other settings, so nothing of theirs can be made ahead.
        return ["reasons", *(family.view for family in self.model.families)] if self.task == "topn" else []

    def __call__(self, scope: Scope) -> Iterator[pl.DataFrame]:
        self.filters.shortlist(scope)
        scored = self._scored(scope).join(scope.frame("select article_id, section from articles"), "article_id")
        picks = first_of_each(self.filters.capped(best_first(scored)), self.k)
        picks = picks.select(
            "example_id", "group_id", "article_id", "score", rank=pl.int_range(1, pl.len() + 1).over("group_id")
        )
        with scope.lend(picks, "picks"):
            scope.replace("examples", "from examples semi join picks using (example_id)")
            made = scope.frame(_OUTPUT)
        scope.restore("examples")
        yield made

    def _scored(self, scope: Scope) -> pl.DataFrame:
        if self.task == "topn":
            examples = features = read_features(scope, self.model.families)
        else:
            # The shortlist is topn's, and the features are those of the task that the model learnt.
            examples = read_features(scope, [POPULARITY])
            scope.replace("examples", "select * replace (null::double as label) from examples")
            scope.configure(task=self.task)
            features = read_features(scope, self.model.families)
            scope.configure(task="topn")
        unknown = scope.frame("select group_id from lists where is_fallback").to_series()
        is_fallback = examples["group_id"].is_in(unknown.implode())
        score = pl.Series(self.model.most_read.score(examples)).zip_with(
            is_fallback, pl.Series(self.model.score(features))
        )
        return examples.select("example_id", "group_id", "user_id", "article_id", score=score)
