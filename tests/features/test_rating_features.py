import math
import re

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rated import rating_log, store
from rows import at, insert

from newsrec import pipeline
from newsrec.families import families
from newsrec.warehouse.definitions import shipped_definitions
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve


def rated(user, story, minute, rating, **more):
    return {"user_id": user, "article_id": story, "rated_at": at(minutes=minute), "rating": rating} | more


def features(scope, feature_set=None):
    wanted = [family for family in families(scope) if feature_set in (None, family.feature_set)]
    return pipeline.features(scope, wanted).drop("label")


def test_means_and_residuals_use_what_was_known_at_the_time(warehouse):
    rows = [rated("ann", "a", 0, 2), rated("bob", "b", 1, 5), rated("ann", "b", 2, 4), rated("cy", "b", 3, 1)]
    store(warehouse, rows)
    with Scope(warehouse) as scope:
        found = scope.frame("from features_past order by example_id")
    ann = (2 + 3 * 3.5) / 4
    assert found["reader_mean"].to_list() == [None, 2, pytest.approx(ann), pytest.approx(11 / 3)]
    assert found["story_effect"].to_list() == pytest.approx([0, 0, (5 - 2) / 4, (5 - 2 + 4 - ann) / 5])
    assert found["last_rating"].to_list() == [None, None, 2, None]


def test_ratings_at_one_time_see_nothing_of_each_other(warehouse):
    store(
        warehouse, [rated("ann", "a", 0, 1), rated("ann", "b", 5, 5), rated("ann", "c", 5, 5), rated("bob", "b", 5, 5)]
    )
    with Scope(warehouse) as scope:
        assert scope.rows("select reader_mean, story_ratings from features_past where example_id > 1") == [(1, 0)] * 3


@pytest.mark.parametrize("replay", ["live", "frozen"])
def test_changing_a_rating_or_any_later_one_changes_none_of_its_features(warehouse, replay):
    store(warehouse, rating_log())
    with Scope(warehouse, resolve(warehouse, "rating", replay=replay)) as scope:
        before = features(scope)
        for moment in (at(minutes=7 * 130), at(minutes=7 * 40)):
            scope.replace(
                "raw_ratings",
                "select * replace (rating + 90 * (rated_at >= $1)::integer as rating) from raw_ratings",
                moment,
            )
            after, so_far = features(scope), pl.col("occurred_at") <= moment
            assert_frame_equal(after.filter(so_far), before.filter(so_far), check_exact=True)
        assert not after.equals(before)


def test_dropping_later_visits_changes_no_feature(warehouse):
    store(warehouse, rating_log())
    with Scope(warehouse) as scope:
        before = features(scope)
        scope.replace("raw_ratings", "from raw_ratings where rated_at <= $1", at(hours=8))
        after = features(scope)
    assert_frame_equal(after, before.head(len(after)), check_exact=True)


def test_an_unrated_candidate_gets_the_history_features_that_its_rating_would(warehouse):
    store(warehouse, rating_log())
    with Scope(warehouse) as scope:
        truth = features(scope, "history").filter(pl.col("example_id") % 7 == 0)
        scope.replace(
            "examples",
            "select * replace (-example_id as example_id, null as label) from examples where example_id % 7 = 0",
        )
        candidates = features(scope, "history")
    assert_frame_equal(candidates.with_columns(-pl.col("example_id")), truth, check_exact=True)


def test_honest_jcp_and_mcp_match_counting_by_hand(warehouse):
    log = rating_log(120).with_row_index("id", 1).with_columns(pl.col("classes").list.unique())
    store(warehouse, log.drop("id"))
    with Scope(warehouse) as scope:
        found = scope.frame("from features_likelihood").rows_by_key("example_id", unique=True)
    assert len(found) > 50
    for example_id, values in found.items():
        row = log.row(example_id - 1, named=True)
        earlier = log.filter(pl.col("rated_at") < row["rated_at"]).select("rating", "classes").rows()
        chances = np.array(
            [
                [
                    (sum(name in c and r == k for r, c in earlier) + pull) / (sum(r == k for r, _ in earlier) + 50)
                    for k in range(1, 6)
                ]
                for name in row["classes"]
                for pull in [50 * (sum(name in c for _, c in earlier) + 1) / (len(earlier) + 2)]
            ]
        )
        jcp, mcp = chances.prod(axis=0), chances.mean(axis=0)
        assert values == pytest.approx((*jcp / jcp.sum(), *mcp / mcp.sum()), rel=1e-5)


def test_the_publishers_classes_count_once_beside_the_readers(warehouse):
    insert(warehouse, "raw_articles", [{"article_id": story, "section": "Sport"} for story in "bc"])
    store(warehouse, [rated("u", "a", 0, 1), rated("u", "b", 1, 5, classes=["sport"]), rated("u", "c", 2, 3)])
    with Scope(warehouse) as scope:
        found = scope.rows("select class_count, reader_effect from features_classes order by example_id")
    assert found == [(0, 0), (1, 0), (1, (5 - 1) / 4)]


def test_dwell_is_set_against_the_readers_usual(warehouse):
    store(warehouse, [rated("u", "a", 0, 3, page_ms=9000), rated("u", "b", 1, 3, page_ms=99000)])
    with Scope(warehouse) as scope:
        found = scope.rows("select dwell_surplus, pause from features_visit where example_id = 2")
    assert found == [pytest.approx((math.log(10), math.log(61)))]


def test_no_view_uses_the_window_frame_that_duckdb_sometimes_cuts_short():
    """For this frame DuckDB 2.0 starts its search from unset memory, and now and then loses rows that tie."""
    frame = re.compile(r"range\s+between\s+unbounded\s+preceding\s+and\s+[\w ']+?\s+preceding")
    assert frame.search("range between unbounded preceding and interval 1 hour preceding")
    assert not [name for name, definition in shipped_definitions().items() if frame.search(definition.sql)]
