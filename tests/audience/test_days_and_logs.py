"""The audience views on a few rows: the site's days, loyalty, and changes of log."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from rows import at, insert, insert_lists
from sites import insert_reads

import newsrec
from newsrec.warehouse.file import open_warehouse


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu", "Europe/London"])
def test_days_are_those_of_the_sites_time_zone(db, zone):
    moments = [datetime(2016, 1, 1) + timedelta(minutes=97 * step) for step in range(6000)]
    with open_warehouse(db) as warehouse:
        insert(
            warehouse,
            "raw_events",
            pl.DataFrame({"user_id": map(str, moments), "occurred_at": moments, "article_id": "a"}),
        )
    assert newsrec.timezone(db=db) == "UTC"
    assert newsrec.timezone(zone, db=db) == newsrec.timezone(db=db) == zone
    days = pl.Series([moment.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).date() for moment in moments])
    for view in ("audience_days", "daily_section_trends"):
        assert dict(newsrec.sql(f"select day, reads from {view}", db=db).rows()) == dict(days.value_counts().rows())


def test_a_wrong_time_zone_changes_nothing(db, cli):
    assert cli("timezone", "Europe/Oslo").stdout == "Europe/Oslo\n"
    with pytest.raises(newsrec.NewsrecError, match="Did you mean 'Europe/Berlin'"):
        newsrec.timezone("Berlin", db=db)
    assert newsrec.timezone(db=db) == "Europe/Oslo"


def test_loyalty_goes_by_the_28_days_before_and_counts_a_second_visit_to_a_story(warehouse):
    days_before = {"loyal": range(1, 15), "regular": range(1, 14), "also regular": range(1, 6), "casual": range(25, 41)}
    reads = [(reader, "a", 24 * (40 - back)) for reader, days in days_before.items() for back in [*days, 0]]
    insert_reads(warehouse, *reads, ("new", "a", 960), *(("bot", "a", 960 + i / 3600) for i in range(600)))
    assert warehouse.rows("select loyalty, readers, reads from audience_days where day = '2024-02-10' order by 1") == [
        ("casual", 1, 0),
        ("loyal", 1, 0),
        ("new", 1, 1),
        ("regular", 2, 0),
    ]
    assert warehouse.value("select max(day) from audience_days where is_early") == date(2024, 1, 7)


def test_a_day_on_which_a_log_starts_or_ends_is_marked(warehouse):
    entries = [{"user_id": "u", "article_id": f"h{day}", "read_at": at(days=day)} for day in (0, 1, 3)]
    insert(warehouse, "raw_histories", [entry | {"history_id": 1, "position": 1} for entry in entries])
    insert_lists(warehouse, [{"user_id": "u", "shown": f"a{d}+ b", "shown_at": at(days=d)} for d in (2, 4, 5, 20)])
    expected = [
        (1, "histories", "histories start"),
        (2, "histories", None),
        (3, "histories + impressions", "impressions start"),
        (4, "histories + impressions", "histories end"),
        (5, "impressions", None),
        (6, "impressions", "impressions end"),
        (21, "impressions", "impressions start"),
    ]
    for view in ("log_days", "audience_days", "daily_section_trends", "daily_variety"):
        assert warehouse.rows(f"select distinct day(day), logs, log_change from {view} order by 1") == expected


def test_a_visit_is_timed_once_and_for_half_an_hour_at_most(warehouse):
    visit = {"user_id": "u", "article_id": "a", "read_seconds": 20.0}
    insert(warehouse, "raw_histories", [visit | {"history_id": i, "position": 1, "read_at": at()} for i in (1, 2)])
    later = [
        {"occurred_at": at()},
        {"occurred_at": at(days=1), "read_seconds": 9e4},
        {"user_id": "v", "read_seconds": None},
    ]
    insert(warehouse, "raw_events", [visit | row for row in later])
    assert warehouse.rows("select timed_reads, engaged_seconds from story_engagement") == [(1, 1820)]


def test_logs_with_no_times_are_on_no_day(db):
    newsrec.load(pl.DataFrame({"user_id": list("uuvv"), "article_id": list("abab")}), db=db)
    for view in ("audience_days", "log_days", "trending_stories", "daily_variety"):
        assert newsrec.sql(f"from {view}", db=db).is_empty()
    assert newsrec.sql("select distinct day, reads from story_days", db=db).rows() == [(None, 2)]
