"""A few days on which models are judged: the test days, or the validation days just before them."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from newsrec.evaluation.reads_data import read_matrix
from newsrec.models.reads.base import ReadsModel, Rows, places
from newsrec.studies.reads.measures import Ranks
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

# Stories in circulation: new during the trial, or read by someone in as many days before it.
_CANDIDATES = """
    select article_id, available_at >= $1 as is_new from articles
    where available_at < $2 and coalesce(withdrawn_at > $1, true)
        and (available_at >= $1 or article_id in (
            select article_id from first_reads anti join bots using (user_id)
            where due_at < $1 and due_at >= $1 - ($2 - $1)))
    order by article_id
"""
_READS = """
    select user_id, article_id, read_at >= $1 as is_outcome from first_reads anti join bots using (user_id)
    where read_at < $1 or due_at < $2
"""


@dataclass(frozen=True)
class Trial:
    """Readers, but no bots, who read both before and during the days, and the stories that each could have read."""

    start: datetime
    user_ids: pl.Series
    article_ids: pl.Series
    is_new: NDArray[np.bool_]  # for each candidate: did it first appear during the days?
    truth: sparse.csr_array  # readers x candidates: first read during the days
    seen: sparse.csr_array  # readers x candidates: read earlier, so no candidate for this reader
    all_reads: int  # during the days, whether or not the reader and story are in the trial

    def sample(self, most: int) -> "Trial":
        """The trial for a seeded sample of its readers."""
        kept = np.sort(np.random.default_rng(SEED).permutation(len(self.user_ids))[:most])
        return replace(self, user_ids=self.user_ids.gather(kept), truth=self.truth[kept], seen=self.seen[kept])

    def ranks(self, model: ReadsModel) -> Ranks:
        """Where a fitted model ranks each read among its reader's candidates. Ties fall at random."""
        data, random = model.data, np.random.default_rng(SEED)
        rows, columns = data.reader_rows(self.user_ids), data.story_columns(self.article_ids)
        ranks: list[Rows] = []
        for start in range(0, len(rows), data.block_size):
            for reader, scores in enumerate(model.scores(rows[start : start + data.block_size]), start):
                chosen = scores[columns]
                # The noise is finer than single precision, so it orders only equal scores.
                keys = chosen + np.abs(np.spacing(chosen)) * random.random(len(chosen)) / 2
                keys[_columns(self.seen, reader)] = -np.inf
                ranks.append(len(keys) - np.searchsorted(np.sort(keys), keys[_columns(self.truth, reader)]))
        readers = np.repeat(np.arange(len(rows)), np.diff(self.truth.indptr))
        return Ranks(len(columns) - np.diff(self.seen.indptr), readers, np.concatenate(ranks))


def _columns(matrix: sparse.csr_array, row: int) -> Rows:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def read_trial(scope: Scope, start: datetime, days: int) -> Trial:
    scope.materialise("first_reads", "bots")
    period = start, start + timedelta(days)
    article_ids, is_new = scope.frame(_CANDIDATES, *period).get_columns()
    reads = scope.frame(_READS, *period)
    earlier, during = reads.filter(~pl.col("is_outcome")), reads.filter("is_outcome")
    seen, truth = (rows.filter(places(rows["article_id"], article_ids) >= 0) for rows in (earlier, during))
    truth = truth.join(earlier, "user_id", "semi")
    seen = seen.join(truth, "user_id", "semi")
    user_ids = truth["user_id"].unique().sort()
    matrices = (read_matrix(rows, user_ids, article_ids)[:-1] for rows in (truth, seen))
    return Trial(start, user_ids, article_ids, is_new.to_numpy(), next(matrices), next(matrices), len(during))
