"""What the paper's models should beat: rankings that are the same for every reader."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from newsrec.models.reads.base import Floats, ReadsModel, Rows
from newsrec.studies.reads.trial import Trial
from newsrec.warehouse.scope import Scope

_RECENT_READS = "select article_id, count(*) from first_reads where due_at >= $1 and due_at < $2 group by all"


@dataclass
class _SameForAll(ReadsModel):
    """Gives these stories these values, and the rest 0. A trial orders ties at random."""

    article_ids: pl.Series
    values: pl.Series | float

    def _prepare(self) -> None:
        self._scores = np.zeros((len(self.data.article_ids), 1), np.float32)
        self._scores[self.data.story_columns(self.article_ids), 0] = self.values

    def _score(self, rows: Rows) -> Floats:
        return self._scores


def most_read(scope: Scope, before: datetime, days: float) -> ReadsModel:
    return _SameForAll(*scope.frame(_RECENT_READS, before - timedelta(days), before).get_columns())


def baselines(scope: Scope, trial: Trial, most_read_days: float) -> dict[str, ReadsModel]:
    return {
        "most_read": most_read(scope, trial.start, most_read_days),
        "new_first": _SameForAll(trial.article_ids.filter(trial.is_new), 1),
        "random": _SameForAll(trial.article_ids, 0),
    }
