"""What every ranker promises."""

import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
import pytest
from sites import load_site
from sklearn.linear_model import LogisticRegression

from newsrec import pipeline
from newsrec.evaluation.batches import training_batch
from newsrec.evaluation.training import read_training
from newsrec.families import families
from newsrec.models.rankers import RANKERS, unpersonalised
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.plugged import Plugged
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve

MAKERS = RANKERS | {"plugged": partial(Plugged, "plugged", LogisticRegression())}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Training, and test examples that include an unknown reader, an unknown story and an empty history."""
    db = load_site(tmp_path_factory.mktemp("site") / "site.duckdb")
    with open_warehouse(db) as warehouse, Scope(warehouse, resolve(warehouse, "click")) as scope:
        scope.replace("story_entities", "select article_id, class as entity from article_classes")
        lists, usable = pipeline.lists(scope), families(scope, on_request=True)
        training = read_training(
            scope,
            training_batch(lists.filter(split="train"), scope.task.learning),
            usable,
            families(scope),
            scope.task.learning,
        )
        training.reads()
        tested = lists.filter(split="test").head(20)
        stranger = pl.when(pl.int_range(pl.len()) < 4).then(pl.lit("stranger")).otherwise("user_id").alias("user_id")
        pipeline.candidates(
            scope, tested.with_columns(stranger, history_id=pl.when(pl.int_range(pl.len()) == 5).then(7))
        )
        scope.replace(
            "examples",
            "select * replace (if(example_id % 7 = 0, 'unheard of', article_id) as article_id) from examples",
        )
        yield training, pipeline.features(scope, usable)


@pytest.mark.parametrize("name", MAKERS)
def test_contract(data, name):
    training, examples = data
    ranker = MAKERS[name]()
    if name in ("als", "logistic_mf"):
        pytest.importorskip("implicit")
    assert ranker.why_not(training) is None
    scores = ranker.fit(training).score(examples)
    assert scores.shape == (len(examples),)
    assert np.isfinite(scores).all()
    assert len(set(scores)) > 1
    assert len(ranker.score(examples.clear())) == 0
    assert (pickle.loads(pickle.dumps(ranker)).score(examples) == scores).all()
    assert (MAKERS[name]().fit(training).score(examples.with_columns(label=1 - pl.col("label"))) == scores).all()


def test_auto_keeps_to_a_rule_when_the_features_tell_nothing(data):
    training, _ = data
    noise = pl.Series("noise.x", np.random.default_rng(0).random(len(training.examples)))
    auto = Auto().fit(replace(training, examples=training.examples.with_columns(noise), columns=["noise.x"]))
    assert auto.tuned["choice"] in ("most_read", "newest")


def test_auto_is_most_read_with_nothing_to_learn_from(data):
    training, examples = data
    auto = Auto().fit(replace(training, examples=training.examples.clear()))
    assert (auto.score(examples) == examples["popularity.reads_6h"].to_numpy()).all()


def test_the_unpersonalised_model_reads_nothing_about_the_reader(data):
    training, _ = data
    assert set(unpersonalised.COLUMNS) <= set(training.columns)
    told = training.examples.with_columns(**dict.fromkeys(["affinity.section_share", "age.hours"], "label"))
    columns = unpersonalised.Unpersonalised().fit(replace(training, examples=told)).columns
    assert "age.hours" in columns
    assert not [name for name in columns if name.startswith(("affinity", "reader", "covisit")) or "match" in name]
