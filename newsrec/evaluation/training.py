"""Gathering what rankers learn from."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError
from newsrec.evaluation.reads_data import training_reads
from newsrec.evaluation.scorecard import as_predictions, measured
from newsrec.families import Family, feature_columns
from newsrec.models.rankers.base import Scores, Training
from newsrec.models.slots import SlotEffects
from newsrec.tasks import Task
from newsrec.tasks.base import Learning
from newsrec.warehouse.scope import Scope

_READS = "select $1 as task, group_id, user_id, article_id from {} semi join lists using (group_id)"
# A value for each list. They average to the metric, however the lists are weighted.
_JUDGED = """
    select model, sum(value * weight) / avg(sum(weight)) over (partition by model) as value
    from ({}) where metric = $1 group by model, group_id order by group_id
"""


def check_baseline(usable: Sequence[Family]) -> None:
    if all(family.name != "popularity" for family in usable):
        raise NewsrecError("The baselines need features_popularity, which now leaks. Undo the change to its views.")


def learnt_by_default(families: Sequence[Family], learning: Learning) -> list[Family]:
    families = [family for family in families if family.is_default]
    return [family for family in families if family.is_own or family.name in (learning.families or [family.name])]


def read_training(
    scope: Scope, lists: pl.DataFrame, read: Sequence[Family], learnt: Sequence[Family], learning: Learning
) -> Training:
    """Features of the `read` families for a batch of training lists. Learners may use those of `learnt`.

    Only the first call of its `reads` needs the scope again. The judge has one of its own.
    """
    pipeline.candidates(scope, lists)
    label = pl.col("label")
    examples = pipeline.features(scope, read).filter((label.max() > label.min()).over("group_id"))
    slots = None
    if scope.task.has_slots and (slots := SlotEffects.fit(placed := with_slots(scope, examples))):
        examples = slots.weighted(placed)
    reads = cache(partial(training_reads, scope))
    bench = Scope(scope)
    truth = f"select $1 as task, group_id from {scope.task.view('truth')} semi join lists using (group_id)"
    bench.replace("task_truth", scope.frame(truth, scope.task.name))
    if scope.task.ranks_catalogue:
        bench.replace("task_reads", scope.frame(_READS.format(scope.task.view("reads")), scope.task.name))
    return Training(
        examples, feature_columns(examples, learnt), reads, partial(_judge, bench, scope.task), slots, learning
    )


def with_slots(scope: Scope, examples: pl.DataFrame) -> pl.DataFrame:
    """The examples of the scope's current lists with the `slot` that each was shown in, or null."""
    slots = scope.frame(f"from {scope.task.view('slots')}")
    return examples.hstack(
        examples.select("example_id").join(slots, "example_id", "left", maintain_order="left")[:, 1:]
    )


def _judge(scope: Scope, task: Task, examples: pl.DataFrame, scores: Mapping[str, Scores]) -> dict[str, Scores]:
    lean = examples.select("group_id", "user_id", "article_id", "label", "^weight$", occurred_at=None)
    frames = [as_predictions(task, name, "", lean.with_columns(score=values)) for name, values in scores.items()]
    scope.replace("predictions", pl.concat(frames))
    judged = scope.frame(_JUDGED.format(measured(task.measures[:1])), task.main_metric)
    return {name: np.round(judged.filter(model=name)["value"].to_numpy(), 9) for name in scores}
