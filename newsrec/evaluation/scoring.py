"""The work done on each batch of a ranking task's test lists."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from newsrec import pipeline
from newsrec.evaluation.scorecard import NO_STORY, Assessment, Entry, assess
from newsrec.evaluation.training import with_slots
from newsrec.families import Family
from newsrec.models.rankers.base import Ranker
from newsrec.models.slots import SlotEffects
from newsrec.progress import step
from newsrec.rules.editor import Editor
from newsrec.warehouse.scope import Scope

RULES = "(rules)"  # what is left out of the entry that shows their cost. No family can have this name


@dataclass(frozen=True)
class Scoring:
    rankers: Mapping[Entry, Ranker]
    families: Sequence[Family]
    measures: Sequence[str]
    slots: SlotEffects | None = None
    editor: Editor | None = None

    @property
    def views(self) -> list[str]:
        ruled = ["ruled_out"] if self.editor else []
        return ["examples", "list_slices", *ruled, *self.measures, *(family.view for family in self.families)]

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterator[Assessment]:
        ruled = [entry for entry in self.rankers if self.editor and entry.left_out != RULES]
        scope.restore("task_offer")
        pipeline.choose_lists(scope, batch)
        for entry, scored in self._scored(scope, [entry for entry in self.rankers if entry not in ruled]):
            yield assess(
                scope, entry, pipeline.ranked(scored, scope.task.depth) if scope.task.ranks_catalogue else scored
            )
        if self.editor:
            lists = pipeline.rules(scope, batch, self.editor, lambda _: dict(self._scored(scope, ruled)))
            for entry, picks in lists.items():
                # The metrics go by scores, and must count a list that the rules left empty as a miss.
                empty = batch.join(picks, "group_id", "anti").with_columns(
                    article_id=pl.lit(NO_STORY), label=0.0, rank=1
                )
                rows = pl.concat([picks, empty], how="diagonal_relaxed")
                yield assess(scope, entry, rows.with_columns(score=1 / pl.col("rank")))

    def _scored(self, scope: Scope, entries: Sequence[Entry]) -> Iterator[tuple[Entry, pl.DataFrame]]:
        with step("Computing features", "test lists", is_minor=True):
            examples = pipeline.features(scope, self.families)
            if self.slots:
                examples = self.slots.weighted(with_slots(scope, examples))
        for entry in entries:
            with step(f"Model {entry.model}", "scoring", is_minor=True):
                scored = pipeline.scores(examples, self.rankers[entry])
            yield entry, scored
