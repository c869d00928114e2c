"""From readers' outcomes to a table of lifts, and from that to a decision."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
import polars as pl

from newsrec.experiments import statistics
from newsrec.experiments.statistics import Arms, Lift, Outcome
from newsrec.experiments.subjects import Period

_FIGURES = ("value", "lift", "low", "high", "weekly", "weekly_low", "weekly_high")
_SCHEMA = pl.Schema(
    {"metric": pl.String, "arm": pl.String, "readers": pl.Int64}
    | dict.fromkeys(_FIGURES, pl.Float64)
    | {"finding": pl.String}
)


@dataclass(frozen=True)
class Decision:
    """What to do. `arm` is the one that the decision is about: the best of those that are not the control."""

    action: Literal["switch", "keep", "wait", "none"]
    arm: str


def compare_arms(
    outcomes: Mapping[str, Outcome], arms: Arms, names: Sequence[str], period: Period, *, is_sound: bool = True
) -> pl.DataFrame:
    """The rows of `experiment_metrics`. Lifts are withheld from a test that is not sound."""
    error = statistics.error_rate(ceil(period.days), period.planned_days, is_final=period.is_final)
    sizes = np.bincount(arms, minlength=len(names))
    weeks = max(period.days / 7, 1)  # a first day is not scaled up, as it may hold the week's only send

    def rows() -> Iterator[dict[str, object]]:
        for metric, outcome in outcomes.items():
            weekly = len(arms) / weeks if outcome.shown is None else None
            compared: list[dict[str, object]] = [{"finding": "withheld"}] * (len(names) - 1)
            if is_sound:
                compared = [_figures(lift, weekly) for lift in statistics.lifts(outcome, arms, len(names), error)]
            values = statistics.arm_values(outcome, arms, len(names))
            compared.insert(0, {"finding": "control"})
            for name, size, value, figures in zip(names, sizes, values, compared, strict=True):
                yield {"metric": metric, "arm": name, "readers": size, "value": value} | figures

    return pl.DataFrame(rows(), _SCHEMA).fill_nan(None)


def _figures(lift: Lift | None, weekly: float | None) -> dict[str, object]:
    """`weekly` turns a difference for each reader into a total for a week."""
    if lift is None:
        return {"finding": "too few"}
    figures: dict[str, object] = {"lift": lift.lift, "low": lift.low, "high": lift.high, "finding": lift.finding}
    if weekly:
        total, margin = weekly * lift.difference, weekly * lift.margin
        figures |= {"weekly": total, "weekly_low": total - margin, "weekly_high": total + margin}
    return figures


def decide(metrics: pl.DataFrame, metric: str, *, is_over: bool) -> Decision:
    """An arm wins if it is clearly ahead on `metric`, and not clearly behind on all reads."""
    harmful = metrics.filter(pl.col("metric").is_in([metric, "reads"]), finding="fewer")["arm"].to_list()
    rivals = metrics.filter(pl.col("finding") != "control", metric=metric)
    rivals = rivals.sort("lift", "value", descending=True, nulls_last=True, maintain_order=True)
    hopeful = rivals.filter(~pl.col("arm").is_in(harmful))
    if "withheld" in rivals["finding"]:
        return Decision("none", rivals["arm"][0])
    if hopeful.is_empty():
        return Decision("keep", rivals["arm"][0])
    if winners := hopeful.filter(finding="more")["arm"].to_list():
        return Decision("switch", winners[0])
    return Decision("keep" if is_over else "wait", hopeful["arm"][0])
