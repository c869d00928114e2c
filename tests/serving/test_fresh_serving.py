"""`recommend` and `related` through a day: their models, rules and sends."""

import json
import logging
import shutil
from datetime import datetime, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import newsrec
from newsrec import NewsrecError
from newsrec.commands._root import app
from newsrec.serving import occasion
from newsrec.simulation import Site

SITE, MIDNIGHT = Site(readers=30, stories=240, days=6), datetime(2024, 3, 9)
STORIES, VISITS = SITE.stories().with_columns(is_paid=pl.int_range(pl.len()) % 3 == 0), SITE.visits(700)
NOON = MIDNIGHT + timedelta(hours=12)


@pytest.fixture(scope="module")
def _site_file(_empty_file, tmp_path_factory):
    """The log runs to noon, and both models are fitted."""
    db = shutil.copy(_empty_file, tmp_path_factory.mktemp("visits") / "site.duckdb")
    newsrec.load([STORIES, VISITS.filter(pl.col("timestamp") < NOON)], db=db, simulated=True)
    newsrec.recommend("U1", db=db)
    newsrec.related("N100", db=db)
    return db


@pytest.fixture
def site(_site_file, tmp_path):
    return shutil.copy(_site_file, tmp_path / "site.duckdb")


def fits(db):
    return newsrec.sql("select fitted_at from stored_models order by 1", db=db).rows()


def test_it_serves_the_lists_that_were_tested_and_says_how_they_stand_to_the_verdict(site, caplog):
    run = newsrec.compare(db=site, every="1h", test_from=MIDNIGHT, models="most_read,auto")
    tested = newsrec.sql(
        f"from predictions where run_id = {run.run_id} and model = 'auto' order by occurred_at", db=site
    )
    tested = tested.filter(occurred_at=pl.max("occurred_at")).sort("user_id", "score", descending=[False, True])
    with caplog.at_level(logging.INFO, "newsrec"):
        served = newsrec.recommend(tested["user_id"], db=site, at=tested["occurred_at"][0])
        newsrec.recommend("U1", db=site, model="newest")
    assert_frame_equal(*(rows.select("user_id", "article_id", "score") for rows in (served, tested)))
    assert "The model is auto, fitted on lists remade every hour, up to 2024-03-09 00:00 UTC" in caplog.text
    assert "but you named another" in caplog.text


def test_daily_lists_get_a_model_for_their_hour(site, caplog):
    newsrec.compare("topn", db=site, models="most_read")
    with caplog.at_level(logging.INFO, "newsrec"):
        newsrec.recommend("U1", db=site, model="most_read", every="1d", at="2024-03-09 07:40 Europe/Copenhagen")
    assert "every day at 07:30 Europe/Copenhagen" in caplog.text
    assert "is for lists made every day at 00:00 UTC, and these are not" in caplog.text
    assert "The lists are for 2024-03-09 06:40:00 UTC" in caplog.text


def test_todays_rows_cause_no_refit_and_earlier_ones_do(site):
    before, first = fits(site), newsrec.related(db=site, all=True)
    later = VISITS.filter(pl.col("timestamp").is_between(NOON, NOON + timedelta(hours=3)))
    story = STORIES.tail(1).with_columns(article_id=pl.lit("new"), title=pl.lit("Fresh"), published_at=NOON, url=None)
    newsrec.load([story, later], db=site, simulated=True)
    assert "new" in newsrec.related(db=site, all=True)["page_article_id"] and "new" not in first["page_article_id"]
    newsrec.recommend("U1", db=site)
    assert fits(site) == before
    newsrec.load(VISITS.head(5).with_columns(user_id=pl.lit("late")), db=site, simulated=True)
    newsrec.related("N100", db=site)
    assert len(fits(site)) == len(before) + 1


def test_related_covers_what_is_being_read_and_falls_back_for_the_rest(site, tmp_path):
    CliRunner().invoke(
        app, ["related", "--all", "-k", "4", "-o", tmp_path / "box.json", "--db", site], catch_exceptions=False
    )
    boxes = {
        page: [row["article_id"] for row in rows]
        for page, rows in json.loads((tmp_path / "box.json").read_text()).items()
    }
    first_reads = VISITS.unique(["user_id", "article_id"], keep="first", maintain_order=True)
    recent = first_reads.filter(pl.col("timestamp").is_between(NOON - timedelta(days=1), NOON))
    assert set(recent["article_id"]) < set(boxes) < {*STORIES["article_id"], "*"}
    assert all(len(set(listed) - {page}) == 4 for page, listed in boxes.items())
    old, fresh = min(set(STORIES["article_id"].head(20)) - set(boxes)), recent["article_id"][-1]
    asked = newsrec.related([old, "unknown", fresh], db=site, k=4)
    lists = dict(asked.group_by("page_article_id").agg("article_id").rows())
    assert (lists["unknown"], lists[fresh], len(lists[old])) == (boxes["*"], boxes[fresh], 4)
    assert set(asked.filter("is_fallback")["page_article_id"]) == {"unknown"}


def test_a_longer_list_starts_with_the_shorter_one(site):
    short, long = (newsrec.recommend(["U1", "U2", "stranger"], db=site, k=k).drop("reason") for k in (5, 120))
    assert_frame_equal(long.filter(pl.col("rank") <= 5), short)
    assert long.group_by("user_id").agg(pl.n_unique("article_id"))["article_id"].max() == 120


@pytest.mark.parametrize(("make", "owner"), [(newsrec.recommend, "user_id"), (newsrec.related, "page_article_id")])
def test_an_editors_rules_all_hold_at_once(site, tmp_path, make, owner):
    (tmp_path / "rules.toml").write_text("""pin = "N3"\nat_most = "1: is_paid"\nat_least = "2: section = 'living'" """)
    lists = make(db=site, all=True, k=6, rules=tmp_path / "rules.toml", cap="30%").join(STORIES, "article_id")
    each = lists.group_by(owner).agg(pl.len(), pl.sum("is_paid"), living=(pl.col("section") == "living").sum())
    assert (each["len"].min(), each["is_paid"].max(), each["living"].min()) == (6, 1, 2)
    assert set(lists.filter(article_id="N3")["rank"]) == {1} and len(lists.filter(article_id="N3")) > 0.8 * len(each)
    assert lists.filter(pl.col("article_id") != "N3")["article_id"].value_counts()["count"].max() == int(
        0.3 * len(each)
    )


def test_a_boost_multiplies_scores_and_an_exclusion_may_be_one_readers(site):
    plain = newsrec.recommend(["x", "y"], db=site)
    best, last = plain.row(0, named=True), plain.row(-1, named=True)
    excluded = pl.DataFrame({"user_id": ["x"], "article_id": best["article_id"]})
    lists = newsrec.recommend(["x", "y"], db=site, boost=f"1000: article_id = '{last['article_id']}'", exclude=excluded)
    assert lists.filter(rank=1).select("article_id", "score").row(1) == (last["article_id"], 1000 * last["score"])
    assert lists.filter(article_id=best["article_id"])["user_id"].to_list() == ["y"]


def test_a_story_under_two_ids_comes_once_and_not_after_its_twin(site):
    top = newsrec.recommend("stranger", db=site, k=1)["article_id"].item()
    twin = STORIES.filter(article_id=top).with_columns(article_id=pl.lit("twin"), url=None)
    fans = pl.DataFrame({"user_id": [f"fan{n}" for n in range(9)], "article_id": "twin", "timestamp": NOON})
    newsrec.load([twin, fans], db=site, simulated=True)
    lists = newsrec.recommend(["stranger", "fan0"], db=site)
    assert lists.filter(pl.col("article_id").is_in([top, "twin"]))["user_id"].to_list() == ["stranger"]
    assert top not in newsrec.related("twin", db=site)["article_id"]


def test_a_send_never_repeats_a_story_and_a_retry_repeats_its_lists(site):
    options = {"db": site, "k": 3, "send": "morning {1}'s"}
    first, second = (newsrec.recommend(["U1", "U2"], at=NOON - timedelta(minutes=m), **options) for m in (2, 1))
    assert first.join(second, ["user_id", "article_id"]).is_empty() and len(second) == 6
    late = first.head(1).select("user_id", "article_id", timestamp=NOON - timedelta(hours=1))
    newsrec.load(late, db=site, simulated=True)
    again = newsrec.recommend(["U3", "U1", "U2"], at=NOON - timedelta(minutes=2), **options)
    assert_frame_equal(again[3:], first)
    assert newsrec.sql("select count(*), any_value(model) from sends", db=site).row(0) == (15, "auto")


def test_empty_lists_and_stale_data_are_errors_that_change_nothing(site, monkeypatch):
    tables = "select made_at from recommendations union select made_at from related_stories order by 1"
    before = newsrec.sql(tables, db=site)
    for make in (newsrec.recommend, newsrec.related):
        with pytest.raises(NewsrecError, match="Every list is empty"):
            make(db=site, all=True, where="section = 'none'")
        monkeypatch.setattr(occasion, "utc_now", lambda: NOON + timedelta(days=3))
        with pytest.raises(NewsrecError, match="The data is 3 days old"):
            make(db=site, all=True, at="now")
    assert_frame_equal(newsrec.sql(tables, db=site), before)
    monkeypatch.setattr(occasion, "utc_now", lambda: NOON + timedelta(minutes=40))
    for at, as_of in (("now", NOON + timedelta(minutes=41)), ("13:30 Europe/Berlin", NOON + timedelta(minutes=30))):
        newsrec.recommend("U1", db=site, at=at)
        assert newsrec.sql("select distinct as_of from recommendations", db=site).item() == as_of


def test_a_cap_holds_across_the_arms_of_a_live_test(site):
    newsrec.experiment_start("trial", ["one=auto", "two=auto"], db=site)
    lists = newsrec.recommend(db=site, all=True, k=3, cap=8, experiment="trial")
    assert lists["arm"].n_unique() == 2 and 6 <= lists["article_id"].value_counts()["count"].max() <= 8
