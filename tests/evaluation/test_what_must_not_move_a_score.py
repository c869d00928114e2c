"""Rows that are no reader's, are one test reader's alone, or came later, leave the results as they were."""

import shutil
from datetime import timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import insert

import newsrec
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse

SITE = Site(readers=30, stories=90, days=8)


def results(db, task, models, table="predictions"):
    run = newsrec.compare(task, db=db, models=models)
    return newsrec.sql(f"select * exclude (run_id) from {table} where run_id = {run.run_id} order by all", db=db)


@pytest.mark.parametrize(
    ("task", "log", "model", "day"),
    [
        ("topn", lambda: SITE.events(900), "most_read", 7),
        ("click", lambda: SITE.impressions(300, 4), "most_read", 7),
        ("rating", lambda: SITE.ratings(400), "mean", 1),
    ],
)
def test_a_crawler_is_in_no_cut_list_or_metric(db, tmp_path, task, log, model, day):
    rows, crawled = log(), shutil.copy(db, tmp_path / "crawled.duckdb")
    start = rows["timestamp"].min().replace(hour=3) + timedelta(days=day)
    crawl = rows.filter(pl.col("timestamp") < start).tail(80).with_columns(user_id=pl.lit("crawler"), timestamp=start)
    if task == "click":
        crawl = crawl.with_columns(pl.col("impression_id").cast(str) + " again")
    for file, frames in ((db, [rows]), (crawled, [rows, crawl])):
        newsrec.load([SITE.stories(), *frames], db=file)
    flag = "insert into raw_readers (row_id, source_id, line, user_id, is_crawler) values (1, 1, 1, 'crawler', true)"
    newsrec.sql(flag, db=crawled, write=True)
    assert_frame_equal(results(crawled, task, model, "metrics"), results(db, task, model, "metrics"))


def test_a_test_lists_history_reaches_no_other_readers_scores(db):
    """The stories have no dates, so an entry from before the cut would make its story seem a training story."""
    newsrec.load([SITE.stories().drop("published_at"), SITE.impressions(400, 4)], db=db)
    models = "auto,naive_bayes,logistic"
    before = results(db, "click", models)
    with open_warehouse(db) as warehouse:
        late = warehouse.frame("select article_id from articles anti join training_articles using (article_id)")
        [(group, user, first_at)] = warehouse.rows("""
            select group_id, user_id, (select min(occurred_at) from lists) from lists where split = 'test'
            order by occurred_at limit 1
        """)
        known = warehouse.frame("select article_id from training_articles order by 1 limit 5")
        entries = (
            pl.concat([late, known])
            .with_row_index("position", 1)
            .with_columns(history_id=1, user_id=pl.lit(user), read_at=first_at)
        )
        insert(warehouse, "raw_histories", entries)
        warehouse.execute("update raw_impressions set history_id = 1 where group_id = $1", group)
    after, others = results(db, "click", models), pl.col("user_id") != user
    assert len(late) > 5
    assert_frame_equal(after.filter(others), before.filter(others))
    assert not after.equals(before)


def test_a_later_edit_changes_no_score_but_a_withdrawal_holds(db):
    listed, reads = SITE.stories().with_columns(tags="section", updated_at="published_at"), SITE.events(900)
    newsrec.load([listed, reads], db=db)
    before = results(db, "topn", "interest_trend,most_read")
    popular = listed.join(
        reads["article_id"].value_counts().top_k(20, by=["count", "article_id"]), "article_id", "semi"
    )
    later = reads["timestamp"].max() + timedelta(days=1)
    newsrec.load(popular.with_columns(tags=pl.col("tags") + "|Most read", updated_at=later), db=db)
    assert newsrec.sql("from article_classes where class = 'most read'", db=db).height == 20
    assert_frame_equal(results(db, "topn", "interest_trend,most_read"), before)

    top = before.filter(label=1)["article_id"].mode().min()
    pulled = listed.filter(article_id=top).with_columns(updated_at=later + timedelta(1), withdrawn_at="published_at")
    newsrec.load(pulled, db=db)
    assert top not in results(db, "topn", "most_read")["article_id"]


def test_stories_known_only_after_a_later_edit_are_counted(db):
    reads = SITE.events(600)
    late = pl.when(pl.int_range(pl.len()) < 7).then(reads["timestamp"].max() + timedelta(days=30))
    newsrec.load([SITE.stories().with_columns(updated_at=late), reads], db=db)
    assert any("after a later edit: 7." in note for note in newsrec.compare("topn", db=db, models="most_read").notes)


def test_a_second_file_that_only_adds_columns_is_no_edit(db):
    listed = SITE.stories()
    newsrec.load([listed.select("article_id", "title"), SITE.events(600)], db=db)
    newsrec.load(listed.select("article_id", "section"), db=db)
    run = newsrec.compare("topn", db=db, models="interest_trend")  # which needs the sections
    assert run.leaderboard["model"].to_list() == ["interest_trend"]
    assert not any("edit" in note for note in run.notes)
