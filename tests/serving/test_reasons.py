from datetime import datetime, timedelta

import polars as pl
import pytest

import newsrec
from newsrec import pipeline

NOW = datetime(2024, 5, 10, 12, 0, 30)
PLAIN = {"You may have missed this", "Something else for you to try", "More for you to read"}


def ago(**span):
    return NOW - timedelta(**span)


STORIES = [
    ("bridge", "Harbour bridge closes", None, ago(days=9)),
    ("bridge again", "Harbour bridge reopens", None, ago(days=9)),
    ("bridge thrice", "Harbour bridge tolls", "City", ago(days=9)),
    ("recipes", "Top 10 recipes, 2016 - Free Evening Post", None, ago(days=9)),
    ("films", "Top 10 films, 2016 - Free Evening Post", None, ago(days=9)),
    ("hit", "Budget passes", "142", ago(days=9)),
    ("steady", "Ferry timetable", "142", ago(days=9)),
    ("lonely", "Library hours", "misc_b2", ago(days=9)),
    ("archive", "Flood remembered", None, ago(days=900)),
    ("new", "Mayor speaks", None, ago(hours=5, minutes=59)),
    *((f"sport {n}", None, "Sport", ago(days=9)) for n in range(8)),
]
READS = [
    ("first", "bridge", ago(days=9, hours=1)),
    *(("ann", story, ago(days=8)) for story in ("bridge", "recipes", "sport 0", "sport 1", "sport 2")),
    *((f"fan {n}", "hit", ago(hours=1)) for n in range(7)),
    *((f"fan {n}", story, ago(days=8)) for n in range(12) for story in ("steady", "archive")),
    *((f"fan {n}", "sport 6", ago(minutes=50)) for n in range(5)),  # and straight on to this
    ("fan 0", "steady", ago(hours=2)),  # again
    ("late", "steady", ago(seconds=10)),  # in the list's own minute
    ("later", "steady", NOW),
    ("fan 9", "lonely", ago(hours=1)),
    ("crawler", "steady", ago(hours=1)),
    ("last", "sport 0", ago(days=-30)),
]


@pytest.fixture(scope="module")
def scope(tmp_path_factory):
    db = tmp_path_factory.mktemp("reasons") / "site.duckdb"
    stories = pl.DataFrame(STORIES, ["article_id", "title", "section", "published_at"], orient="row")
    reads = pl.DataFrame(READS, ["user_id", "article_id", "timestamp"], orient="row")
    newsrec.load([stories, reads.with_columns(is_bot=pl.col("user_id") == "crawler")], db=db, language="english")
    with pipeline.opened(db) as (_, opened):
        opened.configure(test_from=NOW, replay="live")
        yield opened


def reasons(scope, *stories, reader=None, page=None):
    """The reason for each story of one list."""
    one = """
        select -1::bigint as group_id, $1::varchar as user_id, $2::varchar as page_article_id, $3 as occurred_at,
            null::timestamp as due_at, null::bigint as history_id, 10 as size
    """
    scope.replace("task_lists", one, reader, page, NOW)
    shown = "select *, unnest($1) as article_id, unnest(range(len($1))) as example_id from task_lists"
    scope.replace("examples", shown, list(stories))
    scope.materialise("reasons")
    return [reason for (reason,) in scope.rows("select reason from reasons order by example_id")]


def test_a_likeness_needs_two_words_and_is_named_once(scope):
    first, second, films = reasons(scope, "bridge again", "bridge thrice", "films", reader="ann")
    assert first == "Related to “Harbour bridge closes”, which you read"
    assert second == "More from City" and films in PLAIN


def test_a_count_has_every_reader_once_and_is_never_small_or_partial(scope):
    hit, steady, new, lonely, archive = reasons(scope, "hit", "steady", "new", "lonely", "archive", reader="bo")
    assert (hit, steady, new) == (
        "The most read story of the past 3 hours",
        "Read by 13 people",
        "Published 5 hours ago",
    )
    assert {lonely, archive} <= PLAIN


def test_reads_that_the_counters_lack_silence_the_count(scope):
    scope.replace("undated_reads", "select 'old friend' as user_id, 'steady' as article_id")
    found = reasons(scope, "steady", reader="bo")
    scope.restore("undated_reads")
    assert found[0] in PLAIN


def test_a_habit_is_named_twice_at_most(scope):
    found = reasons(scope, *(f"sport {n}" for n in (3, 4, 5, 7)), reader="ann")
    assert found == ["From Sport, which you often read"] * 2 + ["More from Sport"] * 2


def test_a_pages_list_speaks_of_no_reader(scope):
    found = reasons(scope, "bridge again", "sport 3", "lonely", page="bridge")
    assert found == ["Related to this story", "More from Sport", "More to read"]
    assert reasons(scope, "sport 6", page="hit") == ["Often read after this story"]
