"""The models that the papers review or leave to future work, on data whose answer is known."""

import numpy as np
import polars as pl
import pytest
from scipy import sparse
from scipy.special import expit

from newsrec.models.class_topics import topic_shares
from newsrec.models.ordinal import Ordinal
from newsrec.models.rankers.ard import Ard
from newsrec.models.rankers.logistic_mf import LogisticMf
from newsrec.models.rankers.minhash import MinHash
from newsrec.models.rankers.plsi import Plsi
from newsrec.models.reads import ReadsData


@pytest.mark.parametrize("model", [Plsi, MinHash, LogisticMf, Ard])
def test_readers_in_two_camps_are_offered_their_own_camps_unread_stories(model):
    random = np.random.default_rng(0)
    is_own = np.arange(60)[:, None] % 2 == np.arange(40) % 2
    reads = is_own & (random.random(is_own.shape) < 0.6)
    terms = np.column_stack([is_own[0], is_own[1], random.random((40, 6)) < 0.3])
    matrix = sparse.csr_array(np.vstack([reads, np.zeros(40)]), dtype=np.float32)
    ids = (pl.Series(range(count)).cast(pl.String) for count in reads.shape)
    data = ReadsData(*ids, sparse.csr_array(terms, dtype=np.float32), np.ones(40, bool), matrix, matrix * 0)
    scores = model().fit(data).scores(np.arange(60))
    best_unread = np.where(reads, -np.inf, scores).argmax(axis=1)
    assert is_own[np.arange(60), best_unread].mean() > 0.75  # by chance, 0.29


def test_ordinal_regression_finds_the_expected_rating_under_proportional_odds():
    random = np.random.default_rng(0)
    x, thresholds, levels = random.normal(size=(4000, 2)), np.array([-2, 0, 0.5]), np.array([1.0, 2, 4, 5])
    liking = x @ [1.5, -0.5]
    ratings = levels[np.searchsorted(thresholds, liking + random.logistic(size=len(x)))]
    expected = 1 + expit(liking[:, None] - thresholds) @ np.diff(levels)
    assert Ordinal().fit(x, ratings).predict(x) == pytest.approx(expected, abs=0.15)
    assert Ordinal().fit(x, np.full(len(x), 3.0)).predict(x[:2]).tolist() == [3, 3]


def test_classes_that_come_together_share_a_topic():
    training = pl.Series([["golf", "tennis"], ["tax", "banks"]] * 30)
    topics = topic_shares(training, pl.Series([["golf"], ["tennis"], ["tax"], ["unheard of"], None])).to_numpy()
    assert topics[0].argmax() == topics[1].argmax() != topics[2].argmax()
    assert np.ptp(topics[3:]) == 0
