"""Files that repeat, overlap, are replaced, or are taken out again."""

import pytest
from exports import EVENTS, changes, clean_views, events, rows, write

import newsrec
from newsrec import NewsrecError


def day(number, hours=range(8, 12)):
    return [f"u,a{hour},2024-01-{number:02} {hour:02}:00:00" for hour in hours]


def as_events(lines):
    return sorted(line.replace(",", " ") for line in lines)


@pytest.fixture
def export(db, tmp_path):
    """Writes export.csv anew, loads it, and returns the changes."""

    def load(lines, header=EVENTS, name="export.csv", **options):
        [counts] = changes(newsrec.load(write(tmp_path / name, header, *lines), db=db, **options))
        return counts

    return load


def test_the_same_file_changes_nothing(db, export):
    assert export(day(1)) == (4, 0, 0, 0)
    before = rows(db, "from raw_events"), rows(db, "from sources")
    assert export(day(1)) == (0, 0, 4, 0)
    assert (rows(db, "from raw_events"), rows(db, "from sources")) == before


def test_a_load_updates_by_key_until_it_is_unloaded(db, export):
    header, first = f"{EVENTS},rating", [f"{line},3" for line in day(1)]
    export(first, header)
    assert export([first[1][:-1] + "5", *first[2:], "v,a,2024-01-01 09:00,1"], header) == (1, 1, 2, 0)
    assert rows(db, "select rating from ratings order by 1") == [(1,), (3,), (3,), (3,), (5,)]
    assert newsrec.unload(2, db=db).select("source_id", "removed").rows() == [(2, 2)]
    assert rows(db, "select rating from ratings") == [(3,)] * 4


def test_replace_removes_what_only_the_earlier_file_had_and_says_so(db, export):
    export([f"{line},secret" for line in day(1)], f"{EVENTS},note")
    export(day(1, [8]), name="other.csv")
    assert export(day(1, [10, 11]) + day(2, [8]), replace=True) == (1, 2, 0, 1)
    assert events(db) == as_events(day(1, [8, 10, 11]) + day(2, [8]))
    assert rows(db, "select article_id from events where extra['note'] is not null") == [("a8",)]


def test_a_value_can_be_changed_back(db, export):
    for rating in (3, 5, 3):
        export([f"u,a,2024-01-01,{rating}"], f"{EVENTS},rating")
    assert rows(db, "select rating from ratings") == [(3,)]


def test_re_exports_store_nothing_again_and_outlast_the_first(db, tmp_path):
    def load(name, order):
        views = [f"{line},Title,search" for line in day(1)][::order]
        shown = [f"1,u,{story},2024-01-01,{int(story == 'a')}" for story in "ab"][::order]
        write(tmp_path / name / "views.csv", f"{EVENTS},title,referrer", *views)
        write(tmp_path / name / "shown.csv", f"impression_id,{EVENTS},clicked", *shown)
        write(tmp_path / name / "stories.csv", "id,title,paid", *["a,A,yes", "b,B,"][::order])
        write(tmp_path / name / "readers.csv", "user_id,plan", *["u,digital", "v,print"][::order])
        return changes(newsrec.load(tmp_path / name, db=db))

    sizes = "select " + ", ".join(
        f"(select count(*) from raw_{t})" for t in ("events", "impressions", "articles", "readers")
    )
    load("monday", 1)
    before = rows(db, sizes), clean_views(db)
    assert load("tuesday", -1) == [(0, 0, 2, 0), (0, 0, 1, 0), (0, 0, 2, 0), (0, 0, 4, 0)]
    assert (rows(db, sizes), clean_views(db)) == before
    assert newsrec.unload(tmp_path / "monday", db=db)["removed"].sum() == 0
    assert (rows(db, sizes), clean_views(db)) == before
    newsrec.unload(tmp_path / "tuesday", db=db)
    assert rows(db, sizes) == [(0, 0, 0, 0)]


def test_an_export_with_fewer_columns_leaves_the_others_alone(db, export):
    export(["u,a,2024-01-01,search,40"], f"{EVENTS},referrer,engaged_seconds")
    assert export(["u,a,2024-01-01"]) == (0, 0, 1, 0)
    assert export(["u,a,2024-01-01,DK"], f"{EVENTS},country") == (0, 1, 0, 0)
    assert rows(db, "select extra['referrer'], extra['country'], read_seconds from events") == [("search", "DK", 40)]


@pytest.mark.parametrize(
    "tomorrow",
    [day(2), day(2) + day(1, [11]), day(1, [7]) + day(2), day(1, [7, 9, 10, 11]) + day(2), []],
    ids=["next day", "overlap", "late row", "rolling window with a late row", "no rows"],
)
def test_tomorrows_file_under_the_same_name_loses_nothing(db, export, tomorrow):
    export(day(1))
    export(tomorrow)
    assert events(db) == as_events({*day(1), *tomorrow})


def test_a_later_file_adds_to_a_list_and_updates_its_rows(db, export):
    header = f"impression_id,{EVENTS},clicked"
    export(["1,u,a,2024-01-01,0", "1,u,b,2024-01-01,0", "1,u,a,2024-01-02,1"], header)
    assert export(["1,u,a,2024-01-01,1", "1,u,c,2024-01-01,0"], header, "other.csv") == (0, 1, 0, 0)
    shown = rows(db, "select day(shown_at), list_size, article_id, is_clicked from impressions order by all")
    assert shown == [(1, 3, "a", True), (1, 3, "b", False), (1, 3, "c", False), (2, 1, "a", True)]


def test_the_newest_row_of_a_story_wins(db, export):
    export(["a,First", "a,Old", "b,Kept", "c,Same"], "id,title")
    assert export(["a,New", "c,Same", "d,Added"], "id,title") == (1, 1, 1, 0)
    assert rows(db, "select title from articles order by article_id") == [("New",), ("Kept",), ("Same",), ("Added",)]
    newsrec.unload(2, db=db)
    assert rows(db, "select title from articles where article_id = 'a'") == [("Old",)]
    export(["e,Later,2024-02-01"], "id,title,updated_at")
    export(["e,Earlier,2024-01-01"], "id,title,updated_at", "archive.csv")
    assert rows(db, "select title from articles where article_id = 'e'") == [("Later",)]


def test_each_version_of_a_story_is_kept_with_what_it_inherits(db, export):
    export(["a,First,city,yes"], "id,title,section,paid", "cms.csv")
    export(["a,x|y,ann"], "id,tags,author", "tags.csv")
    export(["a,Second,,"], "id,title,section,paid", "cms.csv")
    export(["a,First,city,yes", "b,Other,,"], "id,title,section,paid", "cms.csv")
    versions = "select title, classes, extra::varchar from raw_articles where article_id = 'a' order by version"
    assert rows(db, versions) == [
        ("First", ["city"], "{paid=yes}"),
        ("First", ["city", "x", "y"], "{author=ann, paid=yes}"),
        ("Second", ["x", "y"], "{author=ann}"),
        ("First", ["city", "x", "y"], "{author=ann, paid=yes}"),
    ]
    newsrec.unload(db.parent / "tags.csv", db=db)
    assert rows(db, versions)[1:] == [("Second", [], None), ("First", ["city"], "{paid=yes}")]


def test_a_key_that_an_object_lacks_says_nothing_and_a_row_for_each_tag_gives_them_all(db, tmp_path, export):
    export(["a,A,city", "b,B,arts"], "id,title,section")
    export(["a,x", "a,y"], "id,tag")
    edits = ['{"id": "a", "paid": true}', '{"id": "b", "title": "New", "section": null}']
    newsrec.load(write(tmp_path / "edits.jsonl", *edits), db=db)
    assert rows(db, "select title, classes from raw_articles where is_current order by article_id") == [
        ("A", ["city", "x", "y"]),
        ("New", []),
    ]


def test_a_later_list_wins_over_one_with_no_time_of_update(db, export):
    export(["a,Claim,,", "b,Dated,2024-03-01,"], header := "id,title,updated_at,withdrawn_at")
    export(["a,Retracted,2020-01-01,2020-01-01", "b,Undated,,"], header)
    assert rows(db, "select title, year(withdrawn_at) from articles order by 1") == [
        ("Retracted", 2020),
        ("Undated", None),
    ]


@pytest.mark.parametrize(
    ("column", "live", "hidden"),
    [
        ("status", "publish", "draft"),
        ("Post Status", "published", "in_review"),
        ("is_deleted", "0", "1"),
        ("published", "true", "false"),
        ("state", "Ohio", "Deleted"),
    ],
)
def test_a_marked_story_is_withdrawn_until_it_is_published(db, export, column, live, hidden):
    withdrawn = "select article_id from articles where withdrawn_at is not null"
    export([f"a,A,{live}", f"b,B,{hidden}"], f"id,title,{column}")
    export(["b,x"], "id,tags")
    assert rows(db, withdrawn) == [("b",)]
    export([f"b,{live}"], f"id,{column}")
    assert rows(db, withdrawn) == []


def test_a_few_late_rows_count_only_once_the_log_reaches_them(db, tmp_path):
    def load(name, *days, readers=100):
        lines = [f"u{reader},a,{day} 09:00" for day in days for reader in range(readers)]
        return newsrec.load(write(tmp_path / name, EVENTS, *lines), db=db).notes

    load("usual.csv", "2024-01-01", "2024-01-02", "2024-01-03")
    assert "4 stray row(s)" in load("late.csv", "2024-01-09", "2042-01-01", readers=2)[-1]
    assert rows(db, "select last_at::varchar from data_period") == [("2024-01-03 09:00:00",)]
    assert "2 stray row(s)" in load("more.csv", "2024-01-10")[-1]
    assert len(events(db)) == 402


def test_unloading_what_was_never_loaded(db, export):
    export(day(1))
    with pytest.raises(NewsrecError, match="Nothing was loaded from '7'"):
        newsrec.unload([1, 7], db=db)
    assert len(events(db)) == 4
