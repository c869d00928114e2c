import polars as pl
from rows import at, insert

from newsrec.limits import Limits
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve, store_defaults


def rate(warehouse, days):
    rows = [{"user_id": "u", "article_id": f"a{day}", "rated_at": at(days=day), "rating": 3} for day in range(days)]
    insert(warehouse, "raw_ratings", rows)
    store_defaults(warehouse)


def test_a_scope_never_changes_what_the_file_shows(warehouse):
    rate(warehouse, 10)
    tested = "select count(*) from examples where split = 'test'"
    with Scope(warehouse, resolve(warehouse, "rating", at(days=5))) as scope:
        assert (scope.value(tested), warehouse.value(tested)) == (5, 2)


def test_replacing_a_view_drops_the_cached_views_that_read_it(warehouse):
    rate(warehouse, 10)
    with Scope(warehouse) as scope:
        assert scope.value("select count(*) from examples") == 10
        scope.replace("lists", scope.frame("from lists").filter(pl.col("occurred_at") < at(days=3)))
        assert scope.value("select count(*) from examples") == 3
        scope.restore("lists")
        assert scope.value("select count(*) from examples") == 10


def test_a_cache_filled_in_parts_holds_the_same_rows(warehouse, monkeypatch):
    rate(warehouse, 10)
    settings, query = resolve(warehouse, "topn"), "from crowd_counts order by all"
    with Scope(warehouse, settings) as whole, Scope(warehouse, settings) as in_parts:
        expected = whole.rows(query)
        monkeypatch.setattr(Limits, "part_rows", 3)
        assert in_parts.rows(query) == expected
    assert len(expected) == 10
