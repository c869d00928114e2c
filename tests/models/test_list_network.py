import json

import numpy as np
import polars as pl
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from newsrec.models.lists import Lists
from newsrec.models.network import ListNetwork
from newsrec.models.rankers import RANKERS
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Training
from newsrec.models.rankers.inputs import Inputs
from newsrec.models.scaling import Scaling


def clicks(lists=400, seed=0, **columns):
    """Lists of five, in which the story with the greatest `x` is clicked. `columns` are made from x and noise."""
    x, noise = np.random.default_rng(seed).random((2, lists * 5))
    rows = pl.DataFrame({"group_id": np.arange(lists).repeat(5), "x": x, "noise": noise})
    label = (pl.col("x") == pl.col("x").max().over("group_id")).cast(pl.Float64)
    features = {f"own.{name}": column.cast(pl.Float32) for name, column in columns.items()}
    popularity = {f"popularity.reads_{decay}": "noise" for decay in ("15m", "1h", "3h", "6h", "12h", "3d", "total")}
    return rows.select("group_id", label=label, **features, **popularity)


def hits(examples, scores):
    """For each list, 1 if its best-scored story was clicked."""
    return examples["label"].to_numpy().reshape(-1, 5)[np.arange(len(examples) // 5), scores.reshape(-1, 5).argmax(1)]


def fitted(examples):
    def judge(lists, scores):
        return {name: hits(lists, values) for name, values in scores.items()}

    return Auto().fit(Training(examples, [name for name in examples.columns if "own." in name], None, judge))


def test_gradients_match_finite_differences_of_the_loss():
    rng = np.random.default_rng(0)
    lists = Lists(rng.normal(size=(7, 3)), rng.normal(size=(3, 3)), np.array([2, 4, 1]))
    targets = np.array([0, 1, 0.5, 0, 0, 0.5, 1])
    weights = [rng.normal(size=shape) for shape in [(3, 5), (3, 5), (5,), (5, 4), (4,), (4, 1)]]

    def loss(flat, place):
        a, b, c, d, e, f = (flat.reshape(part.shape) if i == place else part for i, part in enumerate(weights))
        first = (lists.stories @ a + lists.means[[0, 0, 1, 1, 1, 1, 2]] @ b + c).clip(0)
        scores = ((first @ d + e).clip(0) @ f).ravel()
        return -sum(targets[rows] @ log_softmax(scores[rows]) for rows in (slice(2), slice(2, 6), slice(6, 7))) / 3

    network = ListNetwork(widths=(5, 4))
    network.weights_ = weights
    for place, gradient in enumerate(network.gradients(lists, targets)):
        assert gradient.ravel() == pytest.approx(approx_fprime(weights[place].ravel(), loss, 1e-7, place), abs=1e-4)


X = pl.col("x")


@pytest.mark.parametrize(
    "feature",
    [
        X,
        -X * 1e-20,
        (60 * X).exp(),
        1.7e9 + 1e6 * X,
        pl.when(X < 0.999).then(X).otherwise(3e38),
        pl.when(X > 0.4).then(X),
    ],
    ids=["plain", "tiny", "skewed", "offset", "outliers", "gaps"],
)
def test_a_telling_feature_is_learnt_at_any_scale(feature):
    columns = {"signal": feature, "noise": pl.col("noise")}
    fresh = clicks(seed=1, **columns)
    scores = fitted(clicks(**columns)).score(fresh)
    assert hits(fresh, scores).mean() > 0.85
    assert scores.reshape(-1, 5).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(("name", "feature"), [("linear", (60 * X).exp()), ("boosting", (X + 0.5) % 1)])
def test_scikit_learns_rankers_learn_a_skewed_and_a_bent_feature(name, feature):
    examples, fresh = (clicks(seed=seed, signal=feature, noise=pl.col("noise"), never=pl.lit(None)) for seed in (0, 1))
    ranker = RANKERS[name]().fit(Training(examples, ["own.signal", "own.noise", "own.never"], None, None))
    assert hits(fresh, ranker.score(fresh)).mean() > 0.8


def test_columns_that_start_late_do_not_spoil_the_trial():
    is_late = pl.col("group_id") >= 300
    late = {f"late_{n}": pl.when(is_late).then((pl.col("noise") * n * 100).sin()).otherwise(0) for n in range(1, 40)}
    assert fitted(clicks(signal=X, **late)).importance["own"] > 0.7


def test_a_list_gets_the_same_scores_alone_in_any_batch_and_after_saving(monkeypatch):
    examples = clicks(signal=X + pl.col("noise"), gappy=pl.when(X > 0.5).then(X))
    auto = fitted(examples)
    scores = auto.score(examples)
    assert auto.tuned["choice"] == "network"
    assert (auto.score(examples[10:15]) == scores[10:15]).all()
    assert (Auto().restore(json.loads(json.dumps(auto.saved()))).score(examples) == scores).all()
    monkeypatch.setattr("newsrec.models.lists.ROWS_AT_ONCE", 7)
    assert (auto.score(examples) == scores).all()


def test_a_column_that_the_sample_missed_gives_finite_inputs():
    examples = clicks(never=pl.lit(None), flat=pl.lit(3.0))
    assert np.isfinite(Inputs.fit(examples, ["own.never", "own.flat"]).of(clicks(never=X * 1e38, flat=X))).all()


def by_design(estimator):
    """With no groups the rows are one list, and a story's share depends on what else is in it."""
    return {"check_methods_subset_invariance": by_design.__doc__} if isinstance(estimator, ListNetwork) else {}


@parametrize_with_checks([Scaling(), ListNetwork(widths=(4, 2))], expected_failed_checks=by_design)
def test_scikit_learns_estimator_checks(estimator, check, monkeypatch):
    monkeypatch.setattr("newsrec.models.network.FEWEST_STEPS", 5)
    check(estimator)


def test_a_cloned_pipeline_learns_from_lists_of_which_some_have_no_click():
    examples, fresh = (clicks(seed=seed, signal=pl.when(X > 0.2).then(X)) for seed in (0, 1))
    labels = examples["label"] * (examples["group_id"] % 2)
    with config_context(enable_metadata_routing=True):
        pipeline = clone(make_pipeline(Scaling(), ListNetwork()).set_params(listnetwork__penalty=10))
        pipeline.fit(examples.select("own.signal"), labels, groups=examples["group_id"])
        scores = pipeline.predict(fresh.select("own.signal"), groups=fresh["group_id"])
    assert hits(fresh, scores).mean() > 0.9


def test_a_list_in_pieces_is_refused():
    with pytest.raises(ValueError, match="stand together"):
        ListNetwork().fit(np.eye(3), [1, 0, 0], ["a", "b", "a"])
