"""Each audience view finds an effect that was planted in simulated logs, and finds none where there is none."""

import numpy as np
import polars as pl
import pytest
from planted import DAY, clicking, events, fill, lingering, narrowing, returning, surging


def by(frame, *key):
    return {row[key[0]] if len(key) == 1 else tuple(row[k] for k in key): row for row in frame.to_dicts()}


@pytest.mark.parametrize("gold_habit", [0.1, 0.9])
def test_loyalty_by_plan(warehouse, gold_habit):
    habit = np.where(np.arange(600) < 300, gold_habit, 0.1)
    day, reader = np.nonzero(np.random.default_rng(0).random((30, 600)) < habit)
    fill(warehouse, {"raw_events": events(reader, day, day * DAY)})
    warehouse.execute("""
        insert into raw_readers (row_id, source_id, line, user_id, extra)
        select range, 1, 1, range, map {'plan': if(range < 300, 'gold', 'free')} from range(600)
    """)
    shares = """
        select extra['plan'], sum(if(loyalty = 'loyal', readers, 0)) / sum(readers)
        from audience_days where not is_early group by all
    """
    assert dict(warehouse.rows(shares)) == pytest.approx({"free": 0, "gold": round(gold_habit)}, abs=0.02)
    assert warehouse.value("select sum(readers) from audience_days") == len(reader)


def test_return_rates_find_the_section_and_author_that_pull(warehouse):
    fill(warehouse, returning(pull=0.2))
    warehouse.execute("update raw_articles set extra = map {'Author': if(section = 'culture', 'Ann; Bo', 'Cy')}")
    rows = by(warehouse.frame("from return_rates"), "kind", "name")
    higher = {key for key, row in rows.items() if row["association"] == "higher"}
    assert higher == {("section", "culture"), ("author", "Ann"), ("author", "Bo")}
    assert 0.05 < rows["section", "culture"]["low"] < rows["section", "culture"]["difference"] < 0.2


def test_return_rates_do_not_credit_what_keen_readers_prefer(warehouse):
    rows = by(fill(warehouse, returning(pull=0)).frame("from return_rates"), "name")
    assert rows["politics"]["return_rate"] > rows["sport"]["return_rate"] + 0.08
    assert [row["association"] for row in rows.values()] == ["unclear"] * 4
    assert rows["politics"]["low"] < 0 < rows["politics"]["high"]


@pytest.mark.parametrize(("surge", "rising"), [(6, ["40"]), (1, [])])
def test_trending_stories(warehouse, surge, rising):
    rows = fill(warehouse, surging(surge)).frame("from trending_stories order by rank")
    assert rows.filter("is_rising")["article_id"].to_list() == rising
    assert rows.filter(pl.col("article_id") != "40")["lift"].median() == pytest.approx(1, abs=0.15)
    assert rows["usual_reads"].sum() == pytest.approx(rows["reads"].sum(), rel=0.05)
    assert rows["reads"].max() > rows.filter(article_id="40")["reads"].item()


@pytest.mark.parametrize(("appeal", "deserving"), [(3, ["25"]), (1, [])])
def test_stories_that_deserve_more_showing(warehouse, appeal, deserving):
    rows = fill(warehouse, clicking(appeal)).frame("from story_click_rates order by smoothed_click_rate desc")
    assert (
        rows.filter("deserves_more")["article_id"].to_list() == deserving == rows["article_id"][: appeal > 1].to_list()
    )
    assert warehouse.value("select arg_max(article_id, click_rate) from story_performance") == "30"
    assert rows.filter(pl.col("article_id") != "25")["lift"].is_between(0.7, 1.3).all()


def test_a_withdrawn_story_deserves_no_showing(warehouse):
    fill(warehouse, clicking(3)).execute("update raw_articles set withdrawn_at = '2024-01-02' where article_id = '25'")
    assert warehouse.rows("from story_click_rates where deserves_more") == []


@pytest.mark.parametrize("longer", [1.5, 1])
def test_engaged_time(warehouse, longer):
    tables = lingering(longer)
    rows = by(fill(warehouse, tables).frame("from section_engagement"), "section")
    for section, row in rows.items():
        assert row["low"] < (60 * longer if section == "culture" else 60) < row["high"] < 1.2 * row["low"]
    expected = tables["raw_events"].group_by("article_id").agg(pl.median("read_seconds"))
    assert dict(warehouse.rows("select article_id, median_seconds from story_engagement")) == pytest.approx(
        dict(expected.rows())
    )


@pytest.mark.parametrize(("focus", "direction"), [(0.4, "narrowing"), (0, "unclear")])
def test_narrowing_of_what_is_read_shown_and_sent(warehouse, focus, direction):
    tables = narrowing(focus)
    met = tables["raw_events"].select("user_id", "article_id", at="occurred_at")
    shown = met.rename({"at": "shown_at"}).with_columns(is_clicked=False, list_size=1).with_row_index("group_id", 1)
    fill(warehouse, tables | {"raw_impressions": shown})
    sent = met.rename({"at": "sent_at"}).with_columns(send=pl.lit("a"), model=pl.lit("m"), rank=1, made_at="sent_at")
    warehouse.append("sends", sent)
    rows = warehouse.frame("from variety_changes")
    assert rows["direction"].to_list() == [direction] * 6
    assert rows.filter(measure="concentration")["earlier"].to_list() == pytest.approx([1 / 200] * 3, rel=0.05)
    assert rows.filter(measure="reader_variety")["earlier"].to_list() == pytest.approx([3 / 4] * 3, abs=0.02)
