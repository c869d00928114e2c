"""From models' scores to stored predictions, metrics and paired differences."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from newsrec.evaluation.intervals import KEY, READER_GROUPS, Contender, estimates
from newsrec.tasks import Task
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope

NO_STORY = ""  # stands in a list that holds none, and is not stored
CAUGHT = "caught@10"  # which counts every read, so it is given for the whole test only
_TOTALS = f"""
    with days as (select distinct group_id, occurred_at::date as day from predictions),
    sliced as (
        select *, 'all' as slice from group_metrics
        union all
        select m.*, s.slice from group_metrics as m inner join list_slices as s using (group_id, user_id)
        where m.metric != '{CAUGHT}'
    )
    select m.model, m.feature_set, m.slice, m.metric,
        (hash(coalesce(m.user_id, m.group_id::varchar)) % {READER_GROUPS})::integer as reader_group,
        days.day, sum(round(m.weight * m.value * 1e10)::bigint)::double / 1e10 as total,
        sum(round(m.weight * 1e10)::bigint)::double / 1e10 as weight, sum(m.n)::bigint as n
    from sliced as m inner join days using (group_id)
    group by all
"""
_MEASURED = """
    select * exclude (reads) replace (coalesce(reads, weight, 1)::double as weight), coalesce(reads, 1) as n
    from ({} union all by name select null::bigint as reads, null::double as weight where false)
"""
# Reads during lists that could have held none of them. Those lists are not scored, and catch nothing.
_UNLISTED = """
    select r.group_id, r.user_id, r.made_at as occurred_at, count(*) as reads
    from {reads} as r anti join lists using (group_id) inner join settings as s on r.made_at >= s.test_from
    group by all
"""


class Entry(NamedTuple):
    """What is scored. With a family `left_out` it is an ablation: no contender, but a measure of that family."""

    model: str
    feature_set: str
    left_out: str | None = None
    is_unverified: bool = False  # then the run's own model leaves the family out, and this entry is the one with it


@dataclass(frozen=True)
class Assessment:
    """One entry's results on one batch of test lists."""

    entry: Entry
    predictions: pl.DataFrame
    group_metrics: pl.DataFrame
    totals: pl.DataFrame  # what the intervals need
    picked: pl.DataFrame  # the stories at the top of any list, for coverage


def as_predictions(task: Task, model: str, feature_set: str, scored: pl.DataFrame) -> pl.DataFrame:
    """Rows of `examples` with a `score`, as rows of `predictions` that have no run yet."""
    return scored.select(
        pl.lit(0).alias("run_id"),
        pl.lit(task.name).alias("task"),
        pl.lit(model).alias("model"),
        pl.lit(feature_set).alias("feature_set"),
        "group_id",
        "user_id",
        "article_id",
        "occurred_at",
        "label",
        pl.col("score").cast(pl.Float64),
        weight="weight" if "weight" in scored.columns else 1.0,
        page_article_id="page_article_id" if "page_article_id" in scored.columns else None,
    )


def assess(scope: Scope, entry: Entry, scored: pl.DataFrame) -> Assessment:
    """Measure scored examples of the scope's current lists, by the views in sql/results."""
    times = pl.when(scope.value("select is_temporal from settings")).then("occurred_at")
    predictions = as_predictions(scope.task, entry.model, entry.feature_set, scored.with_columns(times))
    scope.replace("predictions", predictions)
    scope.materialise(*scope.task.measures, "list_slices")
    scope.replace("group_metrics", measured(scope.task.measures))
    picked = scope.frame("select distinct model, feature_set, depth, article_id from top_picks")
    is_story = pl.col("article_id") != NO_STORY
    return Assessment(entry, predictions.filter(is_story), *_figures(scope), picked.filter(is_story))


def measured(views: Iterable[str]) -> str:
    """A query of these views' metrics, each with its `weight` in a mean, and `n` lists or reads behind it."""
    return _MEASURED.format(" union all by name ".join(f"from {view}" for view in views))


def unlisted_reads(scope: Scope) -> pl.DataFrame:
    """For `Scorecard.add_unlisted`. Call it while the scope has all of the task's lists."""
    return scope.frame(_UNLISTED.format(reads=scope.task.view("reads")))


def _figures(scope: Scope) -> tuple[pl.DataFrame, pl.DataFrame]:
    return scope.frame("select * exclude (n) from group_metrics"), scope.frame(_TOTALS)


class Scorecard:
    """Collects a run's test scores, one batch of lists at a time."""

    def __init__(self, run: RunWriter, scope: Scope) -> None:
        self._run, self._scope = run, scope
        self._totals: list[pl.DataFrame] = []
        self._picked: list[pl.DataFrame] = []
        self._ablated: dict[Entry, list[pl.DataFrame]] = defaultdict(list)

    def add(self, entry: Entry, scored: pl.DataFrame) -> None:
        """Take test rows of `examples`, from the scope's current lists, with a `score` column."""
        self.store(assess(self._scope, entry, scored))

    def add_unlisted(self, entries: Iterable[Entry], reads: pl.DataFrame) -> None:
        """Count these rows of `unlisted_reads` as missed by every entry."""
        scope, task = self._scope, self._scope.task.name
        names = pl.DataFrame([entry[:2] for entry in entries if not entry.left_out], KEY[:2], orient="row")
        scope.replace("predictions", reads.join(names, how="cross"))
        missed = "select * exclude (occurred_at), $1 as task, $2 as metric, 0::double as value from predictions"
        scope.replace("group_metrics", measured([f"({missed})"]), task, CAUGHT)
        group_metrics, totals = _figures(scope)
        self._run.add("group_metrics", group_metrics)
        self._totals.append(totals)

    def store(self, assessment: Assessment) -> None:
        if assessment.entry.left_out:
            self._ablated[assessment.entry].append(assessment.totals)
            return
        self._run.add("predictions", assessment.predictions)
        self._run.add("group_metrics", assessment.group_metrics)
        self._totals.append(assessment.totals)
        self._picked.append(assessment.picked)

    def finish(
        self, pairs: Iterable[tuple[Contender, Contender]], stories: int = 0, lists: int | None = None
    ) -> pl.DataFrame:
        """Store the metrics, and each pair's first minus its second. Returns the headline rows.

        Coverage is the share of the `stories` on offer that reached the top of some list. `lists` is how many the test
        period held, with those that no metric can judge.
        """
        totals = pl.concat(self._totals)
        judged = totals.filter(slice="all", metric=self._scope.task.main_metric)
        self._run.settings["tested"] = {"days": judged["day"].drop_nulls().n_unique(), "lists": lists}
        metrics, differences = estimates(totals, pairs)
        coverage = (
            pl.concat(self._picked)
            .group_by("model", "feature_set", metric=pl.format("coverage@{}", "depth"))
            .agg(value=pl.col("article_id").n_unique() / max(stories, 1))
            .with_columns(slice=pl.lit("all"), n=pl.lit(stories, pl.Int64))
        )
        task = pl.lit(self._scope.task.name).alias("task")
        metrics = pl.concat([metrics, coverage], how="diagonal").sort("model", "feature_set", maintain_order=True)
        self._run.add("metrics", metrics.with_columns(task))
        self._run.add("metric_differences", differences.with_columns(task))
        for entry, ablated in self._ablated.items():
            self._run.add("ablations", _ablation(entry, totals, pl.concat(ablated)).with_columns(task))
        return metrics.filter(slice="all").select(task, pl.exclude("slice"))


def _ablation(entry: Entry, totals: pl.DataFrame, ablated: pl.DataFrame) -> pl.DataFrame:
    """Rows for `ablations`: the entry's model with all of its features, against itself with one family left out."""
    whole, reduced = (entry.model, entry.feature_set), ("reduced", entry.feature_set)
    main_as, entry_as = (reduced, whole) if entry.is_unverified else (whole, reduced)
    both = [
        totals.filter(model=entry.model, feature_set=entry.feature_set).with_columns(model=pl.lit(main_as[0])),
        ablated.with_columns(model=pl.lit(entry_as[0])),
    ]
    metrics, differences = estimates(pl.concat(both), [(whole, reduced)])
    without = metrics.filter(pl.col("metric") != CAUGHT, model=reduced[0]).select(
        "slice", "metric", value_without="value"
    )
    rows = differences.drop("versus_model", "versus_feature_set").rename({"value": "difference"})
    return rows.join(without, ["slice", "metric"], maintain_order="left").with_columns(
        left_out=pl.lit(entry.left_out), is_unverified=entry.is_unverified
    )
