import polars as pl
import pytest
from rows import at, insert, settle

from newsrec.limits import Limits
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve


def rate(warehouse, days):
    rows = [{"user_id": "u", "article_id": f"a{day}", "rated_at": at(days=day), "rating": 3} for day in range(days)]
    insert(warehouse, "raw_ratings", rows)
    settle(warehouse)


def temporary_tables(scope):
    return {name for (name,) in scope.rows("select table_name from duckdb_tables() where temporary")}


def test_a_scope_never_changes_what_the_file_shows(warehouse):
    rate(warehouse, 10)
    tested = "select count(*) from examples where split = 'test'"
    with Scope(warehouse, resolve(warehouse, "rating", at(days=5))) as scope:
        assert (scope.value(tested), warehouse.value(tested)) == (5, 2)


def test_reading_stores_nothing_and_materialising_does(warehouse):
    rate(warehouse, 10)
    with Scope(warehouse) as scope:
        assert scope.value("select count(*) from features_past") == 10
        assert temporary_tables(scope) == set()
        scope.materialise("features_past")
        assert {"examples", "rating_timeline"} <= temporary_tables(scope)


def test_replacing_a_view_drops_what_was_materialised_from_it(warehouse):
    rate(warehouse, 10)
    with Scope(warehouse) as scope:
        scope.materialise("examples")
        scope.replace("task_lists", scope.frame("from task_lists").filter(pl.col("occurred_at") < at(days=3)))
        assert scope.value("select count(*) from examples") == 3
        scope.materialise("examples")
        scope.restore("task_lists")
        assert scope.value("select count(*) from examples") == 10


@pytest.mark.parametrize(
    ("change", "is_computed"),
    [
        ({"test_from": at(days=4)}, False),
        ({"task": "topn"}, False),
        ({"replay": "frozen"}, True),
        ("delete from raw_ratings where row_id = 1", True),
    ],
)
def test_stored_state_is_used_only_where_it_is_right(warehouse, change, is_computed):
    rate(warehouse, 10)
    if isinstance(change, str):
        warehouse.execute(change)
    with Scope(warehouse) as scope:
        scope.configure(**{} if isinstance(change, str) else change)
        defined = scope.rows("from story_counts order by all")
        scope.materialise("story_counts")
        assert ("story_counts" in temporary_tables(scope)) == is_computed
        assert scope.rows("from stored_story_counts order by all") == defined


def test_a_view_materialised_in_parts_holds_the_same_rows(warehouse, monkeypatch):
    rate(warehouse, 10)
    monkeypatch.setattr(Limits, "part_rows", 3)
    with Scope(warehouse, resolve(warehouse, "topn", replay="exposure")) as scope:
        expected = scope.rows("from story_counts order by all")
        scope.materialise("story_counts")
        assert len(scope.parts("story_counts")) > 1
        assert scope.rows("from story_counts order by all") == expected != []
