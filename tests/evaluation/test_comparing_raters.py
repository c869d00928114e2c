import json
import shutil

import numpy as np
import polars as pl
import pytest
from rated import rating_log, store
from rows import at, insert
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import LinearSVC

import newsrec
from newsrec.models.raters import READER_MEAN, fit_auto
from newsrec.warehouse.definitions import Definition
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install


def fill(db, log):
    with open_warehouse(db) as warehouse:
        store(warehouse, log)


def errors(run):
    return {
        (model, name): mse
        for model, name, mse in run.metrics.filter(metric="mse")["model", "feature_set", "value"].rows()
    }


@pytest.fixture(scope="module")
def yow(real_data, _empty_file, tmp_path_factory):
    db = shutil.copy(_empty_file, tmp_path_factory.mktemp("yow"))
    newsrec.load(real_data / "yow", db=db)
    return db, newsrec.compare("rating", db=db)


def test_auto_meets_its_floors_on_yow(yow):
    mse = errors(yow[1])
    for name, floor in {"history": 0.945, "topics": 0.785, "implicit": 0.765, "explicit": 0.420}.items():
        assert mse["auto", name] <= floor
    assert mse["auto", "topics"] < mse["linear", "novelty"] == pytest.approx(0.756, abs=0.002)
    assert mse["most_frequent", "none"] == pytest.approx(1.632, abs=0.001)
    assert set(yow[1].metrics["n"]) == {1804}


def test_the_papers_further_models_run_only_when_named(yow, tmp_path):
    assert not {"ordinal", "lda"} & set(yow[1].metrics["model"])
    mse = errors(newsrec.compare(db=shutil.copy(yow[0], tmp_path), models="ordinal,lda", features="topics"))
    assert set(mse) == {("ordinal", "topics"), ("lda", "topics")}
    assert max(mse.values()) < errors(yow[1])["auto", "history"]


def test_a_run_stores_paired_differences_and_what_auto_leans_on(yow):
    query = "select model, feature_set, versus_model, versus_feature_set from metric_differences"
    assert {
        ("logistic", "topics", "reader_mean", "none"),
        ("auto", "topics", "naive_bayes", "topics"),
        ("auto", "topics", "auto", "history"),
        ("auto", "topics", "linear", "novelty"),
    } <= set(newsrec.sql(query, db=yow[0]).rows())
    query = "from feature_importance where feature_set = 'explicit' order by importance desc"
    assert newsrec.sql(query, db=yow[0])["family", "feature"].row(0) == ("answers", None)


@pytest.mark.parametrize("test_from", ["2004-04-30", None])
def test_frozen_auto_keeps_up_with_the_readers_mean(yow, tmp_path, test_from):
    options = {"models": "reader_mean,auto", "features": "history", "replay": "frozen", "test_from": test_from}
    mse = errors(newsrec.compare("rating", db=shutil.copy(yow[0], tmp_path), **options))
    assert mse["auto", "history"] < 1.02 * mse["reader_mean", "none"]


def test_shuffled_ratings_leave_no_skill(yow, tmp_path):
    db = shutil.copy(yow[0], tmp_path)
    with open_warehouse(db) as warehouse:
        rows = warehouse.frame("select row_id, rating from raw_ratings where rating is not null order by row_id")
        with warehouse.lend(rows.with_columns(pl.col("rating").shuffle(0)), "shuffled"):
            warehouse.execute("update raw_ratings as r set rating = s.rating from shuffled s where r.row_id = s.row_id")
    mse = errors(newsrec.compare("rating", db=db, models="mean,auto", features="explicit"))
    assert mse["auto", "explicit"] == pytest.approx(mse["mean", "none"], rel=0.01)


def test_no_score_depends_on_its_own_rating_or_a_later_one(db):
    fill(db, rating_log())
    moment = at(minutes=7 * 135)
    query = f"select score from predictions where run_id = {{}} and occurred_at <= '{moment}' order by model, group_id"
    first = newsrec.compare("rating", db=db, features="explicit", models="auto,linear,reader_mean")
    newsrec.sql(f"update raw_ratings set rating = 9 - rating where rated_at >= '{moment}'", db=db, write=True)
    second = newsrec.compare("rating", db=db, features="explicit", models="auto,linear,reader_mean")
    before, after = (newsrec.sql(query.format(run.run_id), db=db)["score"].sort().to_list() for run in (first, second))
    assert len(before) > 50
    assert before == after


@pytest.mark.parametrize(
    "rescaled",
    [
        (pl.col("rating") > 3).cast(pl.Float64),
        pl.col("rating") / 2 - 2,
        (pl.col("rating") - 1) * 22 + pl.col("page_ms") % 1000 / 100,
    ],
    ids=["0 or 1", "negative halves", "continuous 0 to 100"],
)
def test_other_scales_work(db, rescaled):
    log = rating_log(500).with_columns(rating=rescaled)
    fill(db, log)
    mse = errors(newsrec.compare("rating", db=db, features="explicit"))
    assert max(mse["auto", "explicit"], mse["linear", "explicit"]) < 0.7 * mse["mean", "none"]
    assert mse["logistic", "explicit"] < mse["most_frequent", "none"]
    assert newsrec.sql("from predictions", db=db)["score"].is_between(log["rating"].min(), log["rating"].max()).all()


def test_data_with_no_times_is_split_in_file_order(db):
    fill(db, rating_log(500).drop("rated_at"))
    mse = errors(newsrec.compare("rating", db=db, models="mean,auto", features="topics"))
    assert mse["auto", "topics"] < mse["mean", "none"]


def test_sets_that_add_nothing_are_left_out_with_a_note(db):
    fill(db, rating_log(40).select("user_id", "article_id", "rated_at", "rating"))
    run = newsrec.compare("rating", db=db)
    assert set(run.metrics["feature_set"]) == {"none", "history"}
    assert sum("left out" in note for note in run.notes) == 3


def test_the_publishers_classes_are_known_before_reading(db):
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": f"a{i}", "section": f"s{i % 6}"} for i in range(50)])
        store(warehouse, rating_log(100).drop("classes"))
    run = newsrec.compare("rating", db=db, models="linear")
    assert "topics" in run.metrics["feature_set"]
    assert json.loads(newsrec.sql("from runs", db=db)["settings"][0])["after_reading"] == ["implicit", "explicit"]


def test_further_feedback_columns_reach_their_sets(db):
    with open_warehouse(db) as warehouse:
        store(warehouse, rating_log(500).select("user_id", "article_id", "rated_at", "rating"))
        warehouse.execute("""
            update raw_ratings
            set implicit_feedback = map {'scroll.depth': rating + row_id % 2}, explicit_feedback = map {'fun': rating}
        """)
    mse = errors(newsrec.compare("rating", db=db, models="linear"))
    assert mse["linear", "explicit"] < 0.001 < mse["linear", "implicit"] < mse["linear", "history"] / 2


def test_an_analysts_family_is_scored_with_and_without(db):
    with open_warehouse(db) as warehouse:
        store(warehouse, rating_log(600).drop("source"))
        text = "select example_id, article_id[2:]::integer % 6 as shelf from examples"
        install(warehouse, [Definition("features_shelf", text, "feature")])
    run = newsrec.compare("rating", db=db, models="auto", features="history")
    [found], [mse] = run.ablations.to_dicts(), run.leaderboard["mse"]
    assert (found["feature_set"], found["left_out"]) == ("history", "shelf")
    assert found["low"] <= found["difference"] == pytest.approx(mse - found["value_without"])
    assert found["difference"] < 0


def test_own_estimators_get_no_gaps_and_a_bad_one_is_named(db):
    fill(db, rating_log(100).with_columns(pl.col("rating") / 2))
    own = {"Near": KNeighborsRegressor(), "svm": LinearSVC()}
    run = newsrec.compare("rating", db=db, models="near", features="explicit", estimators=own)
    assert set(errors(run)) == {("Near", "explicit"), ("svm", "explicit")}

    class Blank(DummyRegressor):
        def predict(self, x):
            return np.full(len(x), np.nan)

    with pytest.raises(newsrec.NewsrecError, match="'blank' must predict"):
        newsrec.compare("rating", db=db, models="mean", features="history", estimators={"blank": Blank()})


@pytest.mark.parametrize("rows", [2, 80])
def test_one_reader_who_always_gives_the_same_rating_gets_a_result(db, rows):
    log = rating_log(200).gather_every(2).head(rows)
    fill(db, log.with_columns(user_id=pl.lit("u"), rating=4.0, article_id=pl.int_range(rows).cast(pl.String)))
    assert max(errors(newsrec.compare("rating", db=db)).values()) == pytest.approx(0)


def test_mistakes_get_a_message(db):
    fill(db, rating_log(40).with_columns(rated_at=at()))
    for options, message in [
        ({"models": "logistc"}, "Did you mean 'logistic'"),
        ({"features": "topic"}, "Did you mean 'topics'"),
        ({"estimators": {"auto": DummyRegressor()}}, "built-in"),
        ({}, "at least two times"),
    ]:
        with pytest.raises(newsrec.NewsrecError, match=message):
            newsrec.compare("rating", db=db, **options)


@pytest.mark.parametrize("strength", [0, 1], ids=["readers alike", "readers differ"])
def test_on_small_logs_auto_keeps_up_with_the_better_baseline(strength):
    rng, ratios = np.random.default_rng(0), []
    for n in (20, 40, 60, 80, 120, 200):
        x = rng.normal(size=(n + 500, 30)) * 0.7 + 3
        y = 3 + strength * (x[:, 0] - 3) + rng.normal(size=len(x))
        frame = pl.DataFrame(x[:n], [READER_MEAN, *map(str, range(29))])
        predicted = fit_auto(frame.with_columns(label=y[:n]), frame.columns).predict(x[n:])
        auto, *baselines = (np.mean((guess - y[n:]) ** 2) for guess in (predicted, y[:n].mean(), x[n:, 0]))
        ratios.append(auto / min(baselines))
    assert np.mean(ratios) < 1.04
