import json
import shutil
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import at, insert, insert_lists
from sites import insert_reads, insert_shown, load_site

import newsrec
from newsrec import NewsrecError
from newsrec.simulation import Site
from newsrec.warehouse.definitions import shipped_definitions
from newsrec.warehouse.file import open_warehouse


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A file with a stored model, and the lists that the model made before it was stored."""
    db = load_site(tmp_path_factory.mktemp("site") / "site.duckdb", reads=4000, seed=1)
    return db, newsrec.recommend(db=db, all=True, k=5)


@pytest.fixture
def site(fitted, tmp_path):
    return Path(shutil.copy(fitted[0], tmp_path / "site.duckdb"))


@pytest.fixture
def tiny(db):
    """`u` read a story about the harbour on Tuesday. The data ends on Wednesday at 12:00."""
    stories = [
        ("read", "Harbour bridge closes", "city", 0, None, "800"),
        ("alike", "Harbour bridge reopens", "city", 30, None, "90"),
        ("hot", "Budget vote", "politics", 50, None, "1200"),
        ("warm", "Budget talks", "politics", 1, None, "300"),
        ("pulled", "Retracted", "city", 1, 59, "10"),
        ("embargoed", "Tomorrow", "city", 90, None, "10"),
    ]
    with open_warehouse(db) as warehouse:
        rows = [
            {"article_id": id_, "title": title, "section": section, "url": words}
            | {"published_at": at(hours=published), "withdrawn_at": withdrawn and at(hours=withdrawn)}
            for id_, title, section, published, withdrawn, words in stories
        ]
        insert(warehouse, "raw_articles", rows)
        warehouse.execute(
            "update raw_articles set extra = map {'words': url}, url = 'https://example.org/' || article_id"
        )
        crowd = [(reader, story, 58) for reader in "abcd" for story in ("pulled", "embargoed")]
        insert_reads(warehouse, ("u", "read", 30), ("a", "warm", 50), *((r, "hot", 60) for r in "abcde"), *crowd)
    return db


def stories(db, user="u", **options):
    return newsrec.recommend(user, db=db, **options)["article_id"].to_list()


def test_lists_give_true_reasons_and_unknown_readers_get_most_read(tiny):
    lists = newsrec.recommend(["u", "nobody"], db=tiny)
    assert lists.columns == ["user_id", "rank", "article_id", "title", "url", "score", "reason", "is_fallback"]
    assert lists.select("user_id", "rank", "article_id", "reason", "is_fallback").rows() == [
        ("u", 1, "hot", "The most read story of the past 3 hours", False),
        ("u", 2, "warm", "Published 2 days ago", False),
        ("u", 3, "alike", "Related to “Harbour bridge closes”, which you read", False),
        ("nobody", 1, "hot", "The most read story of the past 3 hours", True),
        ("nobody", 2, "warm", "Published 2 days ago", True),
        ("nobody", 3, "read", "Published 2 days ago", True),
        ("nobody", 4, "alike", "Published 30 hours ago", True),
    ]
    stored = newsrec.sql("select count(*), min(data_until) from recommendations", db=tiny)
    assert stored.row(0) == (7, at(hours=60))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"k": 1}, ["hot"]),
        ({"max_age": "36h"}, ["hot", "alike"]),
        ({"max_age": timedelta(hours=11)}, ["hot"]),
        ({"max_per_section": 1}, ["hot", "alike"]),
        ({"exclude": ["hot", "no such story"]}, ["warm", "alike"]),
        ({"where": "words < 500 and 'politics' in classes"}, ["warm"]),
        ({"at": at(hours=40)}, ["pulled", "warm", "alike"]),
    ],
)
def test_filters(tiny, options, expected):
    assert sorted(stories(tiny, **options)) == sorted(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "true; drop table runs"}, "one SQL condition"),
        ({"where": "colour = 'red'"}, "words"),
        ({"max_age": "3"}, "with its unit"),
        ({"k": 0}, "-k must be"),
        ({"max_per_section": 10**19}, "--max-per-section must be"),
        ({"at": "0001-01-01T00:00+05:00"}, "must be a time"),
        ({"at": "2001-01-01"}, "before anything was read"),
        ({"all": True}, "or else give --all"),
    ],
)
def test_mistakes_are_named(tiny, options, message):
    with pytest.raises(NewsrecError, match=message):
        stories(tiny, **options)


def test_the_command_takes_signed_ids_and_files_of_ids(tiny, cli, tmp_path):
    (tmp_path / "readers.csv").write_text("Name;User ID\nx;u\n", encoding="utf-8-sig")
    (tmp_path / "skip.txt").write_bytes(b"hot\r\n\r\n warm \r\n")
    done = cli("recommend", "-123", "--users", "readers.csv", "--exclude", "skip.txt", "-k", "1", "--format", "json")
    assert [(row["user_id"], row["article_id"]) for row in json.loads(done.stdout)] == [
        ("-123", "read"),
        ("u", "alike"),
    ]


def test_the_stored_model_gives_the_same_lists_until_the_data_changes(fitted, site):
    def fitted_at():
        return newsrec.sql("select max(fitted_at) from stored_models", db=site).item()

    first = fitted_at()
    assert_frame_equal(newsrec.recommend(db=site, all=True, k=5), fitted[1])
    assert_frame_equal(newsrec.recommend("U7", db=site, k=5), fitted[1].filter(user_id="U7"))
    assert fitted_at() == first
    assert b"weights" in newsrec.sql("select model from stored_models", db=site).item()  # not a mere rule
    newsrec.sql("delete from raw_events where user_id = 'U1'", db=site, write=True)
    newsrec.recommend("U7", db=site)
    assert fitted_at() > first


def test_lists_for_a_past_moment_ignore_what_came_later(site):
    options = {"db": site, "at": "2024-03-10 15:00"}
    with_future = newsrec.recommend(["U3", "U7"], **options)
    cut = "delete from raw_events where occurred_at >= $t; delete from raw_impressions where shown_at >= $t"
    newsrec.sql(cut.replace("$t", "'2024-03-10 15:00'"), db=site, write=True)
    assert_frame_equal(newsrec.recommend(["U3", "U7"], **options), with_future)


@pytest.mark.parametrize("has_times", [True, False])
def test_ratings_alone_give_predicted_ratings_of_unrated_stories(db, has_times):
    ratings = Site(30, 80).ratings(600).select("user_id", "article_id", "rating", *["timestamp"] * has_times)
    newsrec.load(ratings, db=db, simulated=True)
    lists = newsrec.recommend(db=db, all=True, k=3)
    assert lists.join(ratings, ["user_id", "article_id"]).is_empty()
    assert lists["user_id"].n_unique() == ratings["user_id"].n_unique()
    assert lists.select(pl.col("score").is_between(1, 5).all(), pl.col("is_fallback").any()).row(0) == (True, False)
    assert_frame_equal(newsrec.recommend(db=db, all=True, k=3), lists)


def test_a_story_withdrawn_since_the_logs_end_is_left_out(tiny):
    newsrec.sql("update raw_articles set withdrawn_at = '2024-01-04' where article_id = 'hot'", db=tiny, write=True)
    assert stories(tiny) == ["warm", "alike"]
    assert stories(tiny, at=at(hours=61)) == ["hot", "warm", "alike"]


def test_logs_with_no_times_offer_the_stories_that_are_out_now(db, tmp_path):
    dates = {"old": (at(), None), "pulled": (None, at()), "embargoed": (at(days=90_000), None)}
    with open_warehouse(db) as warehouse:
        rows = [{"article_id": id_, "published_at": out, "withdrawn_at": gone} for id_, (out, gone) in dates.items()]
        insert(warehouse, "raw_articles", rows)
        insert(warehouse, "raw_events", [{"user_id": "v", "article_id": id_} for id_ in dates])
    assert stories(db) == ["old"]
    (tmp_path / "own.sql").write_text("select example_id, length(article_id) as n from examples")
    newsrec.feature_add(tmp_path / "own.sql", db=db)
    assert stories(db) == ["old"]


def test_a_capped_list_is_full_while_any_section_has_an_unread_story(db):
    ids = [(section, f"{section}-{n}") for section in range(25) for n in range(8)]
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": id_, "section": str(section)} for section, id_ in ids])
        insert_reads(warehouse, *(("v", id_, 30 - section) for section, id_ in ids))
        insert_reads(warehouse, *(("u", id_, 31) for _, id_ in ids[:7]))
    listed = stories(db, k=25, max_per_section=1)
    assert len({story.split("-")[0] for story in listed}) == 25
    assert "0-7" in listed


def test_a_habit_counts_what_was_read_today_too(db):
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": id_, "section": "sport"} for id_ in "abcd"])
        insert_reads(warehouse, *(("u", id_, 1) for id_ in "abc"), ("u", "e", 30), ("v", "d", 30))
    assert newsrec.recommend("u", db=db)["reason"].to_list() == ["From sport, which you often read"]


def test_all_reaches_readers_of_later_unlabelled_lists(tiny):
    with open_warehouse(tiny) as warehouse:
        insert_lists(warehouse, [{"user_id": "late", "shown": "hot", "shown_at": at(hours=70), "is_clicked": None}])
    assert "late" in newsrec.recommend(db=tiny, all=True)["user_id"]


def test_a_past_moment_needs_a_read(db):
    with open_warehouse(db) as warehouse:
        insert_shown(warehouse, ("u", "a b", 0))
    with pytest.raises(NewsrecError, match="before anything was read"):
        stories(db, at=at(hours=1))


def test_a_list_does_not_depend_on_who_else_is_asked_for(db):
    """With no times the click model scores. Here it learns from the device, which only logged lists have."""
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": id_} for id_ in "ab"])
        phone, desk = {"shown": "a+ b", "device": "phone"}, {"shown": "a b+", "device": "desk"}
        insert_lists(warehouse, [{"user_id": f"r{i}"} | (phone if i % 3 else desk) for i in range(300)])
    lists = newsrec.recommend(db=db, all=True)
    assert lists.group_by("article_id").agg(pl.col("score").n_unique())["score"].to_list() == [1, 1]


def test_a_family_found_to_leak_leaves_the_stored_model(site, tmp_path):
    (tmp_path / "own.sql").write_text("select example_id, length(article_id) as n from examples")
    newsrec.feature_add(tmp_path / "own.sql", db=site)
    fingerprints = set()
    for verdict in ("passes", "sees the future"):
        newsrec.sql(f"update feature_audits set verdict = '{verdict}'", db=site, write=True)
        newsrec.recommend("U7", db=site)
        fingerprints.add(newsrec.sql("select arg_max(fingerprint, fitted_at) from stored_models", db=site).item())
    assert len(fingerprints) == 2


def test_leaking_popularity_is_refused(tiny):
    honest = shipped_definitions()["features_popularity"].sql
    leak = f"select f.* replace (e.label as reads_1h) from ({honest}) as f inner join examples as e using (example_id)"
    newsrec.sql(f"create or replace view features_popularity as {leak}", db=tiny, write=True)
    with pytest.raises(NewsrecError, match="features_popularity, which now leaks"):
        stories(tiny)


def test_a_cookie_that_has_logged_in_gets_its_readers_list(tiny):
    newsrec.sql("update raw_events set cookie_id = 'phone' where user_id = 'u'", db=tiny, write=True)
    lists = newsrec.recommend(["phone", "u"], db=tiny)
    assert_frame_equal(*(lists.filter(user_id=user).drop("user_id") for user in ("phone", "u")))
    assert not lists["is_fallback"].any()
