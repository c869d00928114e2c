"""Lists remade through the day, and read-next lists. The oracle works figures out from the log and `predictions`."""

import shutil
from collections import defaultdict
from datetime import datetime, timedelta
from math import log2

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import newsrec
from newsrec import NewsrecError
from newsrec.evaluation import batches
from newsrec.simulation import Site

SITE, CUT = Site(readers=40, stories=200, days=6), datetime(2024, 3, 8, 6)
PUBLISHED = dict(SITE.stories().select("article_id", "published_at").rows())
READS = SITE.visits(700).group_by("user_id", "article_id").agg(pl.min("timestamp")).sort("timestamp", "article_id")


@pytest.fixture(scope="module")
def site(_empty_file, tmp_path_factory):
    db = shutil.copy(_empty_file, tmp_path_factory.mktemp("visits") / "site.duckdb")
    newsrec.load([SITE.stories(), SITE.visits(700)], db=db, simulated=True)
    return db


def predictions(db, run):
    query = (
        f"select * exclude (run_id) from predictions where run_id = {run.run_id} order by model, group_id, score desc"
    )
    return newsrec.sql(query + ", article_id", db=db)


def top_tens(db, run, model, owner):
    lists = defaultdict(list)
    for *key, story in predictions(db, run).filter(model=model).select(owner, "occurred_at", "article_id").rows():
        lists[tuple(key)].append(story)
    return lists


def list_time(moment, every, first=datetime(2024, 1, 1)):
    return moment - (moment - first) % every


def figure(run, model, metric):
    return run.metrics.filter(model=model, metric=metric).select("value", "n").row(0)


def test_topn_at_an_interval_and_a_local_hour(site):
    run = newsrec.compare(db=site, every="3h", at="01:30", timezone="Asia/Kolkata", test_from=CUT, models="newest")
    lists, truth, caught = top_tens(site, run, "newest", "user_id"), defaultdict(set), []
    for reader, story, read_at in READS.rows():
        if (made := list_time(read_at, timedelta(hours=3), datetime(2024, 1, 1, 2))) >= CUT:  # 01:30 there is 20:00
            caught.append(story in lists.get((reader, made), ()))
            truth[reader, made] |= {story} if PUBLISHED[story] < made else set()
    gains = [
        sum(1 / log2(n + 2) for n, story in enumerate(lists[key]) if story in wanted)
        / sum(1 / log2(n + 2) for n in range(min(len(wanted), 10)))
        for key, wanted in truth.items()
        if wanted
    ]
    assert figure(run, "newest", "ndcg@10") == (pytest.approx(sum(gains) / len(gains)), len(gains))
    assert figure(run, "newest", "caught@10") == (pytest.approx(sum(caught) / len(caught)), len(caught))
    assert len(gains) < len(truth)  # so some reads were of stories that no list could hold
    for (reader, made), listed in lists.items():
        had = set(READS.filter(pl.col("timestamp") < made, user_id=reader)["article_id"])
        newest = sorted((s for s in PUBLISHED if PUBLISHED[s] < made and s not in had), key=PUBLISHED.get, reverse=True)
        assert listed[:5] == newest[:5]  # further down, the newest may have missed the shortlist


def test_next_scores_each_move_on_the_list_of_its_page(site):
    run = newsrec.compare("next", db=site, test_from=CUT, models="newest,most_read,auto")
    lists, gains, last = top_tens(site, run, "newest", "page_article_id"), [], {}
    for reader, story, read_at in READS.rows():
        page, opened_at = last.get(reader, (None, datetime.min))
        last[reader] = story, read_at
        made = list_time(opened_at, timedelta(minutes=15))
        if timedelta(seconds=1) <= read_at - opened_at <= timedelta(minutes=30) and made >= CUT:
            listed = lists[page if PUBLISHED[page] < made else None, made]
            assert page not in listed and all(PUBLISHED[other] < made for other in listed)
            gains.append(1 / log2(listed.index(story) + 2) if story in listed else 0)
    assert figure(run, "newest", "ndcg@10") == (pytest.approx(sum(gains) / len(gains)), len(gains))
    assert figure(run, "newest", "caught@10")[0] == pytest.approx(sum(map(bool, gains)) / len(gains))
    assert predictions(site, run)["user_id"].is_null().all()
    assert figure(run, "auto", "ndcg@10") > figure(run, "most_read", "ndcg@10")  # the simulator plants a page's pull


@pytest.mark.parametrize("task", ["topn", "next"])
def test_no_list_depends_on_its_batch_or_on_later_reads(site, db, monkeypatch, task):
    options = {"every": "20m", "test_from": CUT, "models": "random,most_read,transitions"}
    whole = predictions(site, newsrec.compare(task, db=site, **options))
    end = CUT + timedelta(hours=20)
    newsrec.load([SITE.stories(), SITE.visits(700).filter(pl.col("timestamp") < end)], db=db, simulated=True)
    monkeypatch.setattr(batches.Runner, "run", in_three)
    early, closed = predictions(db, newsrec.compare(task, db=db, **options)), end - timedelta(hours=1)
    assert_frame_equal(*(rows.filter(pl.col("occurred_at") < closed) for rows in (early, whole)))


def in_three(_, scope, work, lists):
    return (made for part in batches.batches(lists, 3) for made in work(scope, part))


def test_rules_hold_in_every_tested_list_and_their_cost_is_given(site):
    options = {"db": site, "test_from": CUT, "models": "most_read", "every": "6h"}
    free = newsrec.compare(**options)
    ruled = newsrec.compare(**options, max_per_section=2, at_least="1: section = 'sport'", max_age="2d")
    lists = predictions(site, ruled).join(SITE.stories(), "article_id")
    assert lists.group_by("group_id", "section").len()["len"].max() == 2
    assert lists.group_by("group_id").agg((pl.col("section") == "sport").any())["section"].all()
    assert (lists["occurred_at"] - lists["published_at"]).max() <= timedelta(days=2)
    cost = ruled.ablations.row(0, named=True)
    without, kept = (figure(run, "most_read", "ndcg@10")[0] for run in (free, ruled))
    assert (cost["value_without"], cost["difference"]) == pytest.approx((without, kept - without))
    assert any(f"by {kept - without:+.3f}" in note for note in ruled.notes)
    nothing = newsrec.compare(**options, where="false")
    assert figure(nothing, "most_read", "ndcg@10") == (0, figure(free, "most_read", "ndcg@10")[1])


def test_a_feature_is_audited_at_the_interval_that_it_is_used_at(site, tmp_path):
    """The reads up to the next midnight are the past only for a list that is made at midnight."""
    db, file = shutil.copy(site, tmp_path / "own.duckdb"), tmp_path / "days.sql"
    file.write_text("""
        select e.example_id, count(v.user_id) as reads from examples as e left join events as v
        on e.article_id = v.article_id and v.occurred_at < (e.occurred_at + interval 1439 minute)::date group by all
    """)
    assert set(newsrec.feature_add(file, tasks=["topn"], db=db)["verdict"]) == {"passes"}
    run = newsrec.compare(db=db, every="1h", models="most_read")
    assert any("days is left out" in note for note in run.notes)


def test_an_interval_is_refused_for_lists_that_come_from_a_log(db):
    newsrec.load(SITE.impressions(50), db=db, simulated=True)
    with pytest.raises(NewsrecError, match="click makes none"):
        newsrec.compare("click", db=db, every="1h")
