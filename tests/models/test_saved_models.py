"""A model read back from JSON predicts as it did. A changed one is refused, or still gives finite numbers."""

import copy
import json
import random

import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from newsrec.models.network import ListNetwork
from newsrec.models.rankers.auto import Auto
from newsrec.models.raters import Blend
from newsrec.models.saved_trees import SavedTrees
from newsrec.models.scaling import Scaling

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 4))
Y = X[:, 0] + np.abs(X[:, 1])
WITH_GAPS = np.where(RNG.random(X.shape) < 0.1, np.nan, X)
ODD_VALUES = [None, -1, 0, 1, 2, 0.5, 10**9, 10**400, 1e300, float("nan"), float("inf"), "text", [], [[1]], {}]


def changed(saved, rng):
    """A copy with one value, at any depth, replaced or removed."""
    saved = holder = copy.deepcopy(saved)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9):
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return saved


def restorable_changes(saved, restore, count):
    rng, models = random.Random(0), []
    for _ in range(count):
        try:
            models.append(restore(changed(saved, rng)))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
            continue
    assert 0 < len(models) < count
    return models


def test_saved_trees_predict_as_scikit_learns_do():
    forest = ExtraTreesRegressor(5, random_state=0).fit(X, Y)
    new = RNG.normal(size=(2500, 4))
    assert SavedTrees.of(forest).predict(new) == pytest.approx(forest.predict(new), abs=1e-12)


def test_trees_that_go_round_in_a_circle_are_refused():
    saved = {"roots": [0], "lefts": [1, 1, 0], "rights": [2, 2, 0], "columns": [0, 0, 0], "values": [0, 0, 0]}
    with pytest.raises(ValueError, match="trees"):
        SavedTrees.restored(saved, 1)


def test_a_rating_model():
    blend = Blend(anchor=0, weight=1).fit(WITH_GAPS, Y)
    saved = json.loads(json.dumps(blend.saved()))
    assert Blend.restored(saved, 4).predict(WITH_GAPS) == pytest.approx(blend.predict(WITH_GAPS), abs=1e-12)
    for model in restorable_changes(saved, lambda saved: Blend.restored(saved, 4), 200):
        assert np.isfinite(model.predict(WITH_GAPS)).all()


def test_a_ranker():
    examples = pl.DataFrame(WITH_GAPS, list("abcd")).fill_nan(None).with_columns(group_id=np.arange(len(X)) // 4)
    scaling = Scaling().fit(WITH_GAPS)
    network = ListNetwork(1).fit(scaling.transform(WITH_GAPS), np.arange(len(X)) % 4 == 0, examples["group_id"])
    saved = {"choice": "network", "decay": "6h", "penalty": 1, "columns": list("abcd")}
    saved["scaling"] = scaling.scales_.saved()
    saved["weights"] = [part.tolist() for part in network.weights_]
    for model in restorable_changes(saved, lambda saved: Auto().restore(saved), 200):
        if {*model.columns} <= {*examples.columns}:
            assert np.isfinite(model.score(examples)).all()
