import math

import numpy as np
import polars as pl
import pytest
from rows import at, insert, insert_lists
from sites import insert_reads, insert_shown

from newsrec import pipeline
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve


def last_list(warehouse, family, task="click", cut=None, replay=None):
    """{story: {feature: value}} for the latest list."""
    with Scope(warehouse, resolve(warehouse, task, cut, replay)) as scope:
        scope.materialise(f"features_{family}")
        rows = scope.frame(f"from examples inner join features_{family} using (example_id)")
    rows = rows.filter(pl.col("occurred_at") == pl.col("occurred_at").max())
    return {row["article_id"]: row for row in rows.iter_rows(named=True)}


def test_decayed_reads_match_a_direct_sum_over_months(warehouse):
    hours = np.sort(np.random.default_rng(0).choice(24 * 60, 300, replace=False))
    insert_reads(warehouse, *((f"r{i}", "a", int(hour)) for i, hour in enumerate(hours)), ("u", "a", 24 * 60 + 5))
    found = last_list(warehouse, "popularity", "topn")["a"]
    ages = 24 * 60 - hours - 1 / 60  # a fact counts from the end of its minute
    for name, scale in {"1h": 1, "3h": 3, "6h": 6, "12h": 12, "3d": 72, "total": math.inf}.items():
        assert found[f"reads_{name}"] == pytest.approx(np.exp(-ages / scale).sum(), rel=1e-5)


@pytest.mark.parametrize("step_minutes", [1440, 1440 + 7])
def test_counters_match_a_direct_sum_for_any_batch_of_lists(warehouse, step_minutes):
    rng = np.random.default_rng(0)
    minutes = np.r_[rng.choice(1440 * 20, 200), np.arange(1, 20) * 1440 - 1]  # some count from midnight exactly
    insert_shown(warehouse, *((f"r{i}", "a+ b", int(m) - 5) for i, m in enumerate(minutes)))
    moments = np.arange(1, 20) * step_minutes
    insert_shown(warehouse, *(("u", "a b+", int(moment)) for moment in moments))
    with Scope(warehouse, resolve(warehouse, "click")) as scope:
        lists = pipeline.lists(scope).filter(user_id="u")
        for chosen in (slice(None), slice(9, 10), slice(6, None, 5)):
            pipeline.candidates(scope, lists[chosen])
            found = scope.frame("from examples inner join features_popularity using (example_id) order by occurred_at")
            ages = moments[chosen, None] - minutes - 1
            expected = np.where(ages >= 0, np.exp(-ages.clip(0) / 720), 0).sum(axis=1)
            assert found.filter(article_id="a")["reads_12h"].to_numpy() == pytest.approx(expected, rel=1e-5)


def test_a_click_is_known_five_minutes_after_its_list(warehouse):
    insert_shown(warehouse, ("v", "a+ b", 0), ("w", "a+ b", 57), ("u", "a b+", 60))
    found = last_list(warehouse, "exposure")
    assert found["a"]["shown_total"] == 2
    assert (found["a"]["lift_total"], found["b"]["lift_total"]) == pytest.approx((2 / 1.5, 1 / 1.5))


@pytest.mark.parametrize(("replay", "shown", "reads"), [("live", 2, 2), ("exposure", 2, 1), ("frozen", 1, 1)])
def test_the_replay_mode_says_what_the_test_period_teaches(warehouse, replay, shown, reads):
    insert_shown(warehouse, ("v", "a+ b", 0), ("w", "a+ b", 200), ("u", "a b+", 300))
    options = {"cut": at(minutes=100), "replay": replay}
    assert last_list(warehouse, "exposure", **options)["a"]["shown_total"] == shown
    assert last_list(warehouse, "popularity", **options)["a"]["reads_total"] == reads


def test_withheld_facts_are_released_block_by_block_in_training(warehouse):
    insert_shown(warehouse, *((f"r{day}", "a+ b", day * 1440) for day in range(10)))
    with Scope(warehouse, resolve(warehouse, "click", at(days=8), "frozen")) as scope:
        query = (
            "from examples inner join features_exposure using (example_id) where article_id = 'a' order by occurred_at"
        )
        assert scope.frame(query)["shown_total"].to_list() == [0, 0, 2, 2, 4, 4, 6, 6, 8, 8]


def test_what_the_reader_was_shown_and_has_read(warehouse):
    insert_shown(warehouse, ("u", "a+ b", 0), ("u", "b c+", 20), ("v", "d+ a", 30), ("u", "a b d+", 60))
    found = last_list(warehouse, "reader")
    assert [(found[s]["times_shown"], found[s]["shown_minutes"], found[s]["has_read"]) for s in "abd"] == [
        (1, 60, 1),
        (2, 40, 0),
        (0, None, 0),
    ]


def test_class_probabilities_come_from_the_supplied_history(warehouse):
    sections = {"h1": "sport", "h2": "sport", "h3": "arts", "h4": "arts", "a": "sport", "b": "arts"}
    insert(warehouse, "raw_articles", [{"article_id": story, "section": name} for story, name in sections.items()])
    entries = [(1, "v", 1, "h3"), (1, "v", 2, "h1"), (2, "u", 1, "h1"), (2, "u", 2, "h2")]
    insert(
        warehouse,
        "raw_histories",
        pl.DataFrame(entries, ["history_id", "user_id", "position", "article_id"], orient="row"),
    )
    insert_lists(
        warehouse,
        [
            {"user_id": "v", "history_id": 1, "shown": "a+ b", "shown_at": at(hours=1)},
            {"user_id": "u", "history_id": 2, "shown": "a b+", "shown_at": at(hours=2)},
        ],
    )
    found = last_list(warehouse, "probability", cut=at(hours=2))
    assert (found["a"]["mcp"], found["b"]["mcp"]) == pytest.approx(((2 + 5) / 12, 5 / 12))
    assert found["a"]["log_jcp"] == pytest.approx(math.log(7 / 12 / 0.5))
    assert last_list(warehouse, "popularity", cut=at(hours=2))["b"]["reads_total"] == 0


def test_covisits_go_both_ways_and_transitions_one(warehouse):
    insert_reads(warehouse, ("v", "x", 1), ("v", "a", 2), ("w", "b", 1), ("w", "x", 2), ("u", "x", 3), ("u", "a", 30))
    found = last_list(warehouse, "covisitation", "topn")
    assert [found[s][name] for s in "ab" for name in ("covisits", "transition")] == [1 / 8, 1 / 8, 1 / 8, 0]


def test_with_no_times_training_counters_leave_out_the_readers_own_fold(warehouse):
    insert_lists(warehouse, [{"user_id": f"r{i}", "shown": "a+ b"} for i in range(50)])
    with Scope(warehouse, resolve(warehouse, "click")) as scope:
        rows = scope.frame("from examples inner join features_popularity using (example_id) where article_id = 'a'")
    own_fold = pl.when(split="train").then(pl.len().over("fold")).otherwise(0)
    assert rows["reads_total"].to_list() == rows.select(40 - own_fold).to_series().to_list()


def test_a_shortlist_is_filled_past_the_stories_already_read(warehouse):
    reads = [(f"r{i}", f"s{story}", story) for story in range(8) for i in range(story + 1)]
    insert_reads(warehouse, *reads, *(("u", f"s{story}", 10) for story in (7, 6, 4)), ("u", "s0", 30))
    with Scope(warehouse, resolve(warehouse, "topn", at(days=1))) as scope:
        scope.configure(shortlist_size=3)
        assert sorted(scope.frame("from examples where user_id = 'u'")["article_id"]) == ["s2", "s3", "s5"]


def test_bots_are_kept_out_of_popularity(warehouse):
    insert_reads(warehouse, *(("bot", f"s{i}", 1) for i in range(600)), ("v", "s1", 2), ("u", "s1", 30))
    found = last_list(warehouse, "popularity", "topn", cut=at(days=1))
    assert {story: row["reads_total"] for story, row in found.items() if row["reads_total"]} == {"s1": 1}
