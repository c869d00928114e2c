"""Changing any fact not yet known at an example's time leaves its features as they were."""

from datetime import datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sites import load_site

from newsrec import pipeline
from newsrec.families import families
from newsrec.text import fit_vectors
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve

CUT = datetime(2024, 3, 10)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with open_warehouse(load_site(tmp_path_factory.mktemp("site") / "site.duckdb", lists=2500)) as warehouse:
        yield warehouse


def scramble(scope, shown_from, outcomes_from):
    """Move, thin and relabel whatever comes from these moments on."""
    scope.replace(
        "raw_events",
        """
        select * replace (if(occurred_at >= $1, 'N' || (1 + hash(row_id) % 150), article_id) as article_id)
        from raw_events where occurred_at < $1 or row_id % 3 != 0
        """,
        outcomes_from,
    )
    scope.replace(
        "raw_impressions",
        """
        select * replace (is_clicked != (shown_at + interval 5 minute >= $2) as is_clicked) from raw_impressions
        where shown_at < $1 or hash(group_id) % 2 = 0 or group_id in (select group_id from lists)
        """,
        shown_from,
        outcomes_from,
    )


def features(warehouse, task, replay, split, change=None):
    """The features of the lists at one moment in the middle of a split."""
    with Scope(warehouse, resolve(warehouse, task, CUT, replay)) as scope:
        lists = pipeline.lists(scope).filter(split=split)
        moment = lists["occurred_at"].sort()[len(lists) * 2 // 3]
        pipeline.candidates(scope, lists.filter(occurred_at=moment))
        scope.replace("examples", "from examples")
        if split == "train":  # the vocabulary is a statistic of the whole training period
            scope.replace("training_articles", "from training_articles")
        if change:
            change(scope, moment)
        fit_vectors(scope)
        return pipeline.features(scope, families(scope))


@pytest.mark.parametrize(
    ("replay", "split"), [("live", "train"), ("live", "test"), ("exposure", "test"), ("frozen", "test")]
)
@pytest.mark.parametrize("task", ["click", "topn"])
def test_unknown_facts_move_no_feature(site, task, replay, split):
    def change(scope, moment):
        scramble(scope, CUT if replay == "frozen" else moment, moment if replay == "live" else CUT)

    assert_frame_equal(features(site, task, replay, split, change), features(site, task, replay, split), abs_tol=1e-5)


def test_the_same_change_to_known_facts_does_move_them(site):
    before = features(site, "click", "live", "test")
    after = features(site, "click", "live", "test", lambda scope, _: scramble(scope, CUT, CUT))
    moved = {column.partition(".")[0] for column in before.columns if not before[column].equals(after[column])}
    assert moved >= {"popularity", "exposure", "affinity", "text", "topic", "ranks"}
    assert before.select(pl.col("popularity.reads_total").sum()).item() > 0
