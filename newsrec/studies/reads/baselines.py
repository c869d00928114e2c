"""What the paper's models should beat: rankings that are the same for every reader."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from newsrec import pipeline
from newsrec.families import families
from newsrec.models.rankers.rules import DECAYS, MostRead
from newsrec.models.reads.base import Floats, ReadsModel, Rows
from newsrec.studies.reads.trial import Trial
from newsrec.warehouse.scope import Scope

_UNITS_A_DAY = {"m": 1440, "h": 24, "d": 1}
# The decays that `most_read` can have, by their length in days.
DECAY_DAYS = {int(name[:-1]) / _UNITS_A_DAY[name[-1]]: name for name in DECAYS if name != "total"}

_EVERY_STORY = """
    select row_number() over (order by a.article_id) as example_id, a.article_id, l.* exclude (history_id, due_at),
        null::double as label
    from articles as a cross join lists as l
"""


@dataclass
class _SameForAll(ReadsModel):
    """Gives these stories these values, and the rest 0. A trial orders ties at random."""

    article_ids: pl.Series
    values: Floats | float

    def _prepare(self) -> None:
        self._scores = np.zeros((len(self.data.article_ids), 1), np.float32)
        self._scores[self.data.story_columns(self.article_ids), 0] = self.values

    def _score(self, rows: Rows) -> Floats:
        return self._scores


def popularity(scope: Scope, at: datetime) -> pl.DataFrame:
    """Every story, with the popularity features that it would have in a list made `at` that time."""
    with Scope(scope) as private:
        private.configure(**scope.frame("from settings").row(0, named=True) | {"replay": "live"})
        blank = private.frame("from task_lists limit 0").clear(1)
        pipeline.choose_lists(private, blank.with_columns(group_id=pl.lit(-1, pl.Int64), occurred_at=pl.lit(at)))
        private.replace("examples", _EVERY_STORY)
        return pipeline.features(private, [family for family in families(private) if family.name in MostRead.families])


def most_read(stories: pl.DataFrame, days: float) -> ReadsModel:
    """The ranker of that name, frozen at the time of the stories' `popularity`."""
    return _SameForAll(stories["article_id"], MostRead(DECAY_DAYS[days]).score(stories))


def baselines(scope: Scope, trial: Trial, most_read_days: float) -> dict[str, ReadsModel]:
    return {
        "most_read": most_read(popularity(scope, trial.start), most_read_days),
        "new_first": _SameForAll(trial.article_ids.filter(trial.is_new), 1),
        "random": _SameForAll(trial.article_ids, 0),
    }
