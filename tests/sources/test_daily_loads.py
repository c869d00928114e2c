"""Files that repeat, overlap, are revised, or are taken out again."""

import random

import pytest
from exports import EVENTS, changes, events, rows, write

import newsrec
from newsrec import NewsrecError


def day(number, hours=range(8, 12)):
    return [f"u,a{hour},2024-01-{number:02} {hour:02}:00:00" for hour in hours]


def as_events(lines):
    return sorted(line.replace(",", " ") for line in lines)


@pytest.fixture
def export(db, tmp_path):
    """Writes export.csv anew, loads it, and returns the changes."""

    def load(lines, header=EVENTS, name="export.csv"):
        [counts] = changes(newsrec.load(write(tmp_path / name, header, *lines), db=db))
        return counts

    return load


def test_the_same_file_changes_nothing(db, export):
    assert export(day(1)) == (4, 0, 0, 0)
    before = rows(db, "from raw_events"), rows(db, "from sources")
    assert export(day(1)) == (0, 0, 4, 0)
    assert (rows(db, "from raw_events"), rows(db, "from sources")) == before


def test_a_revised_file_replaces_its_rows_until_it_is_unloaded(db, export):
    header, first = f"{EVENTS},rating", [f"{line},3" for line in day(1)]
    export(first, header)
    assert export([first[1][:-1] + "5", *first[2:], "v,a,2024-01-01 09:00,1"], header) == (1, 1, 2, 1)
    assert rows(db, "select rating from ratings order by 1") == [(1,), (3,), (3,), (5,)]
    assert newsrec.unload(2, db=db)["source_id"].to_list() == [2]
    assert rows(db, "select rating from ratings") == [(3,)] * 4


def test_going_back_to_an_earlier_version(db, export):
    export(day(1))
    export(day(1)[1:])
    assert export(day(1)) == (1, 0, 3, 0)
    assert events(db) == as_events(day(1))


@pytest.mark.parametrize(
    "tomorrow",
    [day(2), day(2) + day(1, [11]), day(1, [7]) + day(2), day(1, [7, 9, 10, 11]) + day(2), []],
    ids=["next day", "overlap", "late row", "rolling window with a late row", "no rows"],
)
def test_tomorrows_file_under_the_same_name_loses_nothing(db, export, tomorrow):
    export(day(1))
    export(tomorrow)
    assert events(db) == as_events({*day(1), *tomorrow})


def test_overlapping_exports_count_each_event_once_in_any_order(db, export):
    draw = random.Random(0)
    log = sorted((line for number in range(1, 6) for line in day(number) * draw.choice([1, 2])), key=lambda x: x[-19:])
    windows = {f"{n}.csv": [line for line in log if n <= int(line[-11:-9]) <= n + 2] for n in (2, 0, 3, 1)}
    for name, lines in windows.items():
        export(lines, name=name)
    assert events(db) == as_events(log)
    newsrec.unload([db.parent / "3.csv", db.parent / "[01].csv"], db=db)
    assert events(db) == as_events(windows["2.csv"])


def test_a_repeated_list_is_replaced_whole(db, export):
    header = f"impression_id,{EVENTS},clicked"
    export(["1,u,a,2024-01-01,0", "1,u,b,2024-01-01,0", "2,u,a,2024-01-02,1"], header)
    assert export(["1,u,a,2024-01-01,1", "1,u,c,2024-01-01,0"], header, "other.csv") == (0, 1, 0, 0)
    shown = rows(db, "select impression_id, article_id, is_clicked from impressions order by all")
    assert shown == [("1", "a", True), ("1", "c", False), ("2", "a", True)]


def test_the_newest_row_of_a_story_wins(db, export):
    export(["a,First", "a,Old", "b,Kept", "c,Same"], "id,title")
    assert export(["a,New", "c,Same", "d,Added"], "id,title") == (1, 1, 1, 0)
    assert rows(db, "select title from articles order by article_id") == [("New",), ("Kept",), ("Same",), ("Added",)]
    newsrec.unload(2, db=db)
    assert rows(db, "select title from articles where article_id = 'a'") == [("Old",)]
    export(["e,Later,2024-02-01"], "id,title,updated_at")
    export(["e,Earlier,2024-01-01"], "id,title,updated_at", "archive.csv")
    assert rows(db, "select title from articles where article_id = 'e'") == [("Later",)]


def test_unloading_what_was_never_loaded(db, export):
    export(day(1))
    with pytest.raises(NewsrecError, match="Nothing was loaded from '7'"):
        newsrec.unload([1, 7], db=db)
    assert len(events(db)) == 4
