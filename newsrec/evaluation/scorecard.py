"""From models' scores to stored predictions, metrics and paired differences."""

from collections.abc import Iterable

import polars as pl

from newsrec.evaluation.intervals import READER_GROUPS, Contender, bootstrap
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope

_TOTALS = f"""
    select m.model, m.feature_set, s.slice, m.metric, (hash(m.user_id) % {READER_GROUPS})::integer as reader_group,
        sum(m.value::decimal(38, 12))::double as total, count(*) as n
    from group_metrics as m inner join list_slices as s using (group_id)
    group by all
"""


def measure(scope: Scope, predictions: pl.DataFrame) -> pl.DataFrame:
    """Rows of `group_metrics` for rows of `predictions`, by the metric views in sql/results."""
    scope.replace("predictions", predictions)
    return scope.frame("from rating_errors" if scope.task == "rating" else "from ranking_metrics")


class Scorecard:
    """Collects a run's test scores, one batch of lists at a time."""

    def __init__(self, run: RunWriter, scope: Scope) -> None:
        self._run, self._scope = run, scope
        self._totals: list[pl.DataFrame] = []

    def add(self, model: str, feature_set: str, scored: pl.DataFrame) -> None:
        """Take test rows of `examples`, from the scope's current lists, with a `score` column."""
        scope = self._scope
        predictions = scored.select(
            pl.lit(self._run.run_id).alias("run_id"),
            pl.lit(scope.task).alias("task"),
            pl.lit(model).alias("model"),
            pl.lit(feature_set).alias("feature_set"),
            "group_id",
            "user_id",
            "article_id",
            pl.when(scope.value("select is_temporal from settings")).then("occurred_at").alias("occurred_at"),
            "label",
            pl.col("score").cast(pl.Float64),
        )
        measured = measure(scope, predictions)
        scope.replace("group_metrics", measured)
        self._totals.append(scope.frame(_TOTALS))
        self._run.add("predictions", predictions)
        self._run.add("group_metrics", measured)

    def finish(self, pairs: Iterable[tuple[Contender, Contender]]) -> pl.DataFrame:
        """Store the metrics, and each pair's first minus its second. Returns the headline rows."""
        metrics, differences = bootstrap(pl.concat(self._totals), pairs)
        task = pl.lit(self._scope.task).alias("task")
        self._run.add("metrics", metrics.with_columns(task))
        self._run.add("metric_differences", differences.with_columns(task))
        return metrics.filter(slice="all").select(task, pl.exclude("slice"))
