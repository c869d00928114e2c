from datetime import date

import polars as pl
import pytest
from rows import at, insert, insert_lists


@pytest.fixture
def site(warehouse):
    stories = [
        {"article_id": "a", "title": "A", "section": "sport", "classes": ["golf"]},
        {"article_id": "b", "title": "B", "section": "sport"},
        {"article_id": "quiet"},
    ]
    insert(warehouse, "raw_articles", stories)
    insert_lists(
        warehouse,
        [
            {"user_id": "u", "shown": "a+ b", "shown_at": at(hours=1)},
            {"user_id": "v", "shown": "a b", "shown_at": at(hours=2)},
        ],
    )
    reads = [("u", "a", at(days=1)), ("v", "a", at(days=1)), *(("bot", "b", at(seconds=i)) for i in range(600))]
    insert(warehouse, "raw_events", pl.DataFrame(reads, ["user_id", "article_id", "occurred_at"], orient="row"))
    rated = [("u", "b", at(days=1), 2.0), ("u", "b", at(days=2), 5.0), ("v", "b", at(days=1), None)]
    insert(warehouse, "raw_ratings", pl.DataFrame(rated, ["user_id", "article_id", "rated_at", "rating"], orient="row"))
    return warehouse


def test_a_story_counts_each_reader_once_and_no_bot(site):
    assert site.rows("select article_id, reads, shown, click_rate, mean_rating from story_performance order by 1") == [
        ("a", 2, 2, 0.5, None),
        ("b", 2, 2, 0, 2),
        ("quiet", 0, 0, None, None),
    ]


def test_trends_go_by_day(site):
    first, second = date(2024, 1, 1), date(2024, 1, 2)
    sections = site.rows("select day, section, stories, reads, click_rate from daily_section_trends order by 1")
    assert sections == [(first, "sport", 2, 1, 0.25), (second, "sport", 2, 3, None)]
    golf = site.rows("select day, reads from daily_class_trends where class = 'golf' order by 1")
    assert golf == [(first, 1), (second, 1)]


def test_a_reader_has_one_profile(site):
    assert site.rows(
        "select user_id, active_days, reads, clicks, top_class, is_bot from reader_profiles order by 1"
    ) == [
        ("bot", 1, 1, 0, "sport", True),
        ("u", 3, 2, 1, "sport", False),
        ("v", 2, 2, 0, "sport", False),
    ]


def test_data_quality_counts_each_finding_against_what_was_checked(site):
    found = {f"{subject} {finding}": (n, total) for _, subject, finding, n, total, *_ in site.rows("from data_quality")}
    assert (
        found["stories have no title"] == found["readers look like bots"] == found["ratings have no answer"] == (1, 3)
    )
    assert found["lists have no click"] == found["ratings repeat a reader and story"] == (1, 2)


def test_the_latest_run_is_ranked_by_each_metrics_direction(warehouse):
    warehouse.execute("""
        insert into runs
        select range, 'compare rating', '2024-01-01', 1, '{}', 0, '', '{}', '{}', '{}', [] from range(1, 3);
        insert into metrics by name
        select run_id, 'rating' as task, model, '' as feature_set, 'all' as slice, metric, value, 1 as n
        from runs, (values ('mse'), ('auc'), ('coverage@10')) as m (metric),
            (values ('low', 1), ('high', 2)) as v (model, value)
    """)
    assert warehouse.rows("select run_id, metric, model from latest_metrics where rank = 1 order by all") == [
        (2, "auc", "high"),
        (2, "mse", "low"),
    ]
    assert warehouse.rows("select contest, entry from leaderboard order by rank") == [
        ("compare rating: mse", "low"),
        ("compare rating: mse", "high"),
    ]


def test_the_leaderboard_tells_intervals_apart(warehouse):
    warehouse.execute("""
        insert into runs
        select run_id, 'compare topn', '2024-01-01', 1, {'every': every}, 0, '', '{}', '{}', '{}', []
        from (values (0, null), (1, '1h'), (2, '1d'), (3, '1h')) as r (run_id, every);
        insert into metrics by name
        select run_id, 'topn' as task, 'auto' as model, '' as feature_set, 'all' as slice, metric, 1 as value, 1 as n
        from runs, (values ('mrr'), ('ndcg@10')) as m (metric)
    """)
    assert warehouse.rows("select run_id, contest from leaderboard order by 1") == [
        (2, "compare topn every 1d: ndcg@10"),
        (3, "compare topn every 1h: ndcg@10"),
    ]
