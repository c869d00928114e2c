"""The ratings paper's experiments: all readers, each reader, and fewer classes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from newsrec.evaluation.intervals import READER_GROUPS, estimates
from newsrec.models.correction import Floats
from newsrec.studies.rating_folds import EXTRACTED, FEEDBACK, LEAK_FREE, Sample, Trial, cross_validate, forms
from newsrec.warehouse.scope import Scope

COMBINATIONS = ("RL+N", "RD+A", "TM+TP", "RL+N+RD+A", "JCP+MCP", "N+JCP", "N+MCP", "RL+N+RD+A+TM+TP+JCP+MCP")
CLASS_COUNTS = (200, 100, 50, 25, 10, 5, 2)
MOST_READERS = 50


@dataclass(frozen=True)
class Errors:
    """Each row's squared error in each trial, and the rows' readers."""

    by_trial: Mapping[Trial, Floats]
    readers: pl.Series

    def mse(self, trial: Trial) -> float:
        return float(self.by_trial[trial].mean())

    def table(self) -> pl.DataFrame:
        """Each trial's MSE with its 95% interval."""
        trials = pl.DataFrame(list(self.by_trial), ["features", "form", "model"], orient="row")
        return trials.hstack(self._intervals(self.by_trial.values())).rename({"value": "mse"})

    def beats(self, trial: Trial, rival: Trial) -> bool:
        """Whether the paired 95% interval, or with one reader the bare difference, favours `trial`."""
        value, _, high, _ = self._intervals([self.by_trial[trial] - self.by_trial[rival]]).row(0)
        return (value if high is None else high) < 0

    def _intervals(self, series: Iterable[Floats]) -> pl.DataFrame:
        group = (self.readers.rank("dense").to_numpy().astype(np.int64) - 1) % READER_GROUPS
        sizes = np.bincount(group)
        totals = pl.concat(
            pl.DataFrame({"model": f"{i:04}", "total": np.bincount(group, values), "n": sizes}).with_row_index(
                "reader_group"
            )
            for i, values in enumerate(series)
        )
        metrics, _ = estimates(totals.with_columns(feature_set=pl.lit(""), slice=pl.lit(""), metric=pl.lit("")), [])
        return metrics.sort("model").select("value", "low", "high", "n")


def feature_lists(sample: Sample) -> list[str]:
    """Each of the paper's features and some combinations, less the feedback that the data lacks."""
    lists = ("+".join(filter(sample.has, each.split("+"))) for each in (*FEEDBACK, *EXTRACTED, *COMBINATIONS))
    return list(filter(None, dict.fromkeys(lists)))


def correlations(sample: Sample) -> pl.DataFrame:
    """Pearson's r with the rating. Leak-free JCP and MCP have a share for each level: theirs is of the mean level."""
    rows, own_fold = [], (sample.rows["fold"].to_numpy(), np.arange(len(sample.rows)))
    for alias in filter(sample.has, (*FEEDBACK, *EXTRACTED)):
        for form in forms(alias):
            x = sample.inputs(alias, form)[own_fold]
            pair = sample.rows.select("rating", x=pl.Series(x @ sample.levels if form == LEAK_FREE else x[:, 0]))
            rows.append((alias, form, pair.select(pl.corr("x", "rating")).item(), len(pair)))
    return pl.DataFrame(rows, ["features", "form", "value", "n"], orient="row").fill_nan(None)


def by_reader(sample: Sample) -> Iterator[pl.DataFrame]:
    """Models fitted to each of the most active readers alone. Class probabilities still come from everyone."""
    active = sample.rows.group_by("user_id").len().sort("len", "user_id", descending=[True, False])
    for user_id in active["user_id"].head(MOST_READERS):
        if (own := sample.of_reader(user_id)).is_testable:
            errors = cross_validate(own, filter(sample.has, ("N", *EXTRACTED)))
            rows = [(user_id, *trial, values.mean(), len(values)) for trial, values in errors.items()]
            yield pl.DataFrame(rows, ["user_id", "features", "form", "model", "mse", "n"], orient="row")


def by_class_count(scope: Scope, everything: Errors) -> Iterator[pl.DataFrame]:
    """Keep only the most frequent classes, and the rows that have one. JCP and MCP are computed anew each time."""
    classes = scope.frame("select class from paper_tokens group by class order by sum(n) desc, class")["class"]
    whole = everything.table().filter(pl.col("features").is_in(["none", *EXTRACTED]), pl.col("model") != "extra_trees")
    yield whole.with_columns(classes=len(classes))
    for count in [count for count in CLASS_COUNTS if count < len(classes)]:
        scope.replace("paper_tokens", "from paper_tokens where list_contains($1, class)", classes[:count].to_list())
        if (sample := Sample.read(scope)).is_testable:
            yield Errors(cross_validate(sample, EXTRACTED), sample.rows["user_id"]).table().with_columns(classes=count)
