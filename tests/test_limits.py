import threading
import time

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sites import load_site

import newsrec
from newsrec.limits import Limits, limits, one_ahead
from newsrec.serving import recommending
from newsrec.warehouse.definitions import Definition
from newsrec.warehouse.install import install
from newsrec.warehouse.scope import Scope


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return load_site(tmp_path_factory.mktemp("site") / "site.duckdb", reads=5000, seed=1)


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(limits, "threads", 2)


@pytest.mark.parametrize(("is_set", "expected"), [(False, "1.8 GiB"), (True, "2.7 GiB")])
def test_recommend_keeps_to_4gb_unless_told_otherwise(site, monkeypatch, is_set, expected):
    seen = []
    monkeypatch.setattr(limits, "is_memory_set", is_set)
    monkeypatch.setattr(
        recommending,
        "store_lists",
        lambda server, *_: seen.append(server.scope.value("select current_setting('memory_limit')")),
    )
    newsrec.recommend("U7", db=site)
    assert (seen, limits.memory) == ([expected], Limits().memory)


def test_lists_made_in_many_batches_come_out_whole_and_in_the_order_asked(site, monkeypatch):
    readers = [f"U{number}" for number in (30, 4, 17, 9, 50, 2)]
    whole = newsrec.recommend(readers, db=site, k=3)
    monkeypatch.setattr(Limits, "batch_rows", 80)
    assert_frame_equal(newsrec.recommend(readers, db=site, k=3), whole)
    assert whole["user_id"].unique(maintain_order=True).to_list() == readers
    stored = newsrec.sql("from recommendations", db=site).filter(pl.col("user_id").is_in(readers))
    assert_frame_equal(stored[["user_id", "rank", "score"]], whole[["user_id", "rank", "score"]], check_row_order=False)


def test_one_thread_and_two_give_the_same_scores(site, monkeypatch):
    scores = []
    for threads in (1, 2):
        monkeypatch.setattr(limits, "threads", threads)
        run = newsrec.compare("topn", db=site, models="auto,naive_bayes")
        assert not any("auto uses" in note for note in run.notes)  # a rule in place of its network
        scores.append(newsrec.sql(f"select * exclude run_id from predictions where run_id = {run.run_id}", db=site))
    assert_frame_equal(*scores, check_row_order=False, check_exact=True)


@pytest.mark.usefixtures("two_threads")
def test_working_ahead_keeps_the_order_and_the_errors():
    def items():
        yield from (None, threading.get_ident())
        raise ValueError("third")

    ahead = one_ahead(items())
    assert next(ahead) is None
    assert next(ahead) != threading.get_ident()
    with pytest.raises(ValueError, match="third"):
        next(ahead)


def test_a_failure_stops_the_views_being_prepared_beside_it(warehouse):
    endless = "-- @cache\nselect max(a.range * b.range) as example_id, 1 as x from range(10000000) a, range(10000000) b"
    install(warehouse, add=[Definition("features_slow", endless, "feature")])
    with Scope(warehouse) as scope:
        with pytest.raises(KeyError), scope.materialising(["features_slow"]):
            time.sleep(0.05)
            raise KeyError
        assert scope.value("select 1") == 1
