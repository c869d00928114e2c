"""`auto` with no knowledge of the reader. What `auto` gains over it is the personal part of its gain."""

from dataclasses import replace
from typing import Self

from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Training

# The families and columns that say nothing of the reader, their device or the page that they are on.
FAMILIES = ("age", "popularity", "exposure")
COLUMNS = (
    *(f"context.{name}" for name in ("list_size", "section_share", "hour", "weekday")),
    *(f"ranks.{name}" for name in ("shown_15m", "shown_trend", "reads_3h", "hours", "shown_ratio", "reads_ratio")),
    *(f"ranks.{name}" for name in ("lift_gap", "size_ratio", "usual_size_gap")),
    "probability.click_log_jcp",
    "text.usual",
    "topic.usual",
)


class Unpersonalised(Auto):
    measures_importance = False

    def fit(self, training: Training) -> Self:
        columns = [name for name in training.columns if name in COLUMNS or name.partition(".")[0] in FAMILIES]
        return super().fit(replace(training, columns=columns))
