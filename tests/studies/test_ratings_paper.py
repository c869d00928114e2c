import runpy
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from rated import rating_log, store
from rows import insert
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import newsrec
from newsrec.models.plain_raters import PAPER_MODELS
from newsrec.studies import ratings as study
from newsrec.studies.rating_folds import Sample, cross_validate
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

VISITS = [
    {"rating": 5, "classes": ["Sport", "U.S."], "relevant": 4, "page_ms": 1500},
    {"rating": 5, "classes": ["sport", "once"]},
    {"rating": 5, "classes": ["usa", "US"]},
    {"rating": 1, "classes": ["SPORT"]},
    {"rating": 5, "classes": ["alone"]},
    {"rating": None, "classes": ["alone"]},
    {"rating": 5, "classes": []},
]


@pytest.fixture
def tiny(warehouse):
    insert(warehouse, "raw_ratings", [{"user_id": "u", "article_id": "a"} | visit for visit in VISITS])
    return warehouse


def test_the_funnel_counts_each_step(tiny):
    assert tiny.rows("select n, classes from paper_funnel order by position") == [
        (7, 8),
        (6, 8),
        (5, 8),
        (5, 4),
        (4, 2),
    ]


def test_published_jcp_and_mcp_follow_equation_4(tiny):
    found = tiny.rows("select jcp, mcp from paper_leaking_features order by rating_id")
    assert np.array(found) == pytest.approx(np.array([(4 / 9, 2 / 3), (2 / 3, 2 / 3), (2 / 3, 2 / 3), (1, 1)]))


def test_gaps_are_filled_with_the_lowest_answer_and_times_are_in_seconds(tiny):
    query = (
        "select relevant, novelty, readability, authority, page_seconds from paper_visits order by rating_id limit 2"
    )
    assert tiny.rows(query) == [(4, 1, 0, 0, 1.5), (1, 1, 0, 0, 0)]


def test_leak_free_features_count_neither_their_own_fold_nor_the_tested_one(warehouse):
    log = rating_log(100)
    store(warehouse, log)
    with Scope(warehouse) as scope:
        sample = Sample.read(scope)
    rows = [(set(log["classes"][i - 1]), r, fold) for i, r, fold in sample.rows["rating_id", "rating", "fold"].rows()]
    for tested in range(5):
        for i, (classes, _, fold) in enumerate(rows):
            others = [(c, r) for c, r, f in rows if f not in (tested, fold)]
            sizes = np.array([sum(r == level for _, r in others) for level in sample.levels])
            hits = np.array([[sum(name in c and r == k for c, r in others) for k in sample.levels] for name in classes])
            chances = (hits + 50 * (hits.sum(axis=1, keepdims=True) + 1) / (len(others) + 2)) / (sizes + 50)
            for name, expected in (("JCP", chances.prod(axis=0)), ("MCP", chances.mean(axis=0))):
                assert sample.honest[name][tested, i] == pytest.approx(expected / expected.sum(), abs=1e-6)


def test_cross_validation_gives_scikit_learns_errors(warehouse):
    store(warehouse, rating_log(100))
    with Scope(warehouse) as scope:
        sample = Sample.read(scope)
    errors, (x, y) = cross_validate(sample, ["RL+N"]), (sample.rows["relevant", "novelty"], sample.rows["rating"])
    for name, model in PAPER_MODELS.items():
        pipeline, folds = make_pipeline(StandardScaler(), model), PredefinedSplit(sample.rows["fold"])
        predicted = cross_val_predict(pipeline, x.to_numpy(), y.to_numpy(), cv=folds)
        assert errors["RL+N", "plain", name] == pytest.approx((predicted - y.to_numpy()) ** 2)


@pytest.fixture(scope="module")
def yow(real_data, _empty_file, tmp_path_factory):
    db = shutil.copy(_empty_file, tmp_path_factory.mktemp("yow"))
    newsrec.load(real_data / "yow", db=db)
    newsrec.study_ratings(db=db)
    return lambda query: newsrec.sql(query, db=db)


def test_yow_gives_the_papers_table_of_implicit_feedback(yow):
    cells = yow("from rating_study_statistics where feedback = 'implicit'")
    assert len(cells) == 14 * 4
    assert cells["value"].to_list() == pytest.approx(cells["paper_value"].to_list(), rel=0.003, abs=0.005)


def test_yow_shows_the_leak_and_a_verdict_on_each_claim(yow):
    query = "select features, form, model, mse from rating_study_errors where experiment = 'all'"
    mse = {row[:3]: row[3] for row in yow(query).rows()}
    linear = [mse[*key, "linear"] for key in [("RL", "plain"), ("N", "plain"), ("JCP", "as published")]]
    assert linear == pytest.approx([0.67, 0.74, 1.33], abs=0.01)
    assert mse["TM+TP", "plain", "naive_bayes"] > 4
    assert mse["JCP", "as published", "extra_trees"] < 0.4 < 0.9 < mse["JCP", "leak-free", "extra_trees"]
    verdicts = dict(yow("select claim, verdict from study_findings").rows())
    assert verdicts["Linear regression is the best of the three models."] == "holds"
    assert verdicts["JCP and MCP add nothing to other features."] == "does not hold"


def test_each_point_of_the_sweep_has_its_own_rows_and_baseline(yow):
    points = yow("from rating_study_errors where experiment = 'classes' and model = 'most_frequent' order by classes")
    assert points["n"].is_sorted()
    assert points["n"].n_unique() == points["mse"].n_unique() == len(points) > 5


def test_the_pandas_peer_computes_the_same(yow, real_data, tmp_path):
    pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    peer = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "peers" / "ratings_pandas.py")
    pl.read_excel(real_data / "yow" / "yow_userstudy_raw.xls").write_parquet(tmp_path / "yow.parquet")
    assert peer["checksum"](tmp_path / "yow.parquet") == pytest.approx(yow(peer["CHECKSUM_SQL"]).row(0), abs=1e-6)


def test_shuffled_ratings_leave_leak_free_features_no_skill(db):
    with open_warehouse(db) as warehouse:
        store(warehouse, rating_log(1500).with_columns(pl.col("rating").shuffle(0)))
    errors = newsrec.study_ratings(db=db).metrics
    assert errors.filter(form="leak-free")["mse"].min() > 0.99 * errors.filter(model="mean")["mse"].item()


def test_sections_and_a_fine_scale_are_enough_and_a_large_log_is_sampled(db, monkeypatch):
    monkeypatch.setattr(study, "MOST_ROWS", 200)
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": f"a{i}", "section": f"s{i % 6}"} for i in range(150)])
        store(
            warehouse,
            rating_log().select("user_id", "article_id", rating=pl.col("rating") + pl.col("page_ms") % 97 / 97),
        )
    run = newsrec.study_ratings(db=db)
    assert set(run.metrics["features"]) == {"none", "JCP", "MCP", "JCP+MCP"}
    assert set(run.metrics["n"]) == {200}
    assert "random 200 of the 300" in run.notes[0]
    assert "untested" in newsrec.sql("from study_findings", db=db)["verdict"]


def test_one_reader_with_one_class_and_one_rating_gets_a_result(db):
    with open_warehouse(db) as warehouse:
        store(warehouse, [{"user_id": "u", "article_id": str(i), "rating": 3, "classes": ["x"]} for i in range(30)])
    assert newsrec.study_ratings(db=db).metrics["mse"].max() == pytest.approx(0)


def test_ratings_with_no_classes_get_a_message_and_store_nothing(db):
    with open_warehouse(db) as warehouse:
        store(warehouse, rating_log(50).drop("classes"))
    with pytest.raises(newsrec.NewsrecError, match="needs at least 20 ratings"):
        newsrec.study_ratings(db=db)
    assert newsrec.sql("from runs", db=db).is_empty()


@pytest.mark.parametrize(("column", "job"), [("rating", newsrec.compare), ("novelty", newsrec.study_ratings)])
def test_a_number_too_large_to_square_gets_a_message(db, column, job):
    log = rating_log(60)
    log[59, column] = 1e200
    with open_warehouse(db) as warehouse:
        store(warehouse, log)
    with pytest.raises(newsrec.NewsrecError, match=r"1e\+200, which is too large"):
        job(db=db)
