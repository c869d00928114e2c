import duckdb
import polars as pl
import pytest
from rows import at, insert

import newsrec
from newsrec import NewsrecError
from newsrec.warehouse import install
from newsrec.warehouse.definitions import Definition, shipped_definitions
from newsrec.warehouse.file import open_warehouse

STRONG_ONLY = shipped_definitions()["events"].sql.replace("where is_current", "where is_current and is_strong")


@pytest.fixture
def ship(monkeypatch):
    """Plays a new release, in which these views have this SQL."""

    def release(**views):
        for name, sql in views.items():
            monkeypatch.setitem(shipped_definitions(), name, Definition(name, sql))
        install.release.cache_clear()

    yield release
    install.release.cache_clear()


@pytest.fixture
def override(db, tmp_path):
    def run(name, sql):
        (tmp_path / "mine.sql").write_text(sql)
        newsrec.views_override(name, tmp_path / "mine.sql", db=db)

    return run


def versions(db):
    return dict(newsrec.views_list(db=db).drop_nulls("version").select("view_name", "version").rows())


def changed(db, before):
    return {name for name, version in versions(db).items() if before.get(name) != version}


def write(db, sql):
    return newsrec.sql(sql, db=db, write=True)


def test_an_override_changes_its_readers_versions_and_no_others(db, override):
    before = versions(db)
    override("events", STRONG_ONLY)
    assert {"events", "logged_facts", "facts"} <= changed(db, before)
    assert not {"ratings", "impressions"} & changed(db, before)
    assert newsrec.views_history("events", db=db)["change"].to_list() == ["first", "sql"]
    assert newsrec.views_history("facts", db=db)["change"].to_list() == ["first", "inputs"]
    assert "-where is_current\n+where is_current and is_strong\n" in newsrec.views_diff("events", db=db)
    assert newsrec.views_show("events", version=before["events"][:6], db=db) == shipped_definitions()["events"].sql

    newsrec.views_reset("events", db=db)
    assert versions(db) == before
    assert newsrec.views_history("events", db=db)["is_current"].to_list() == [True, False]
    assert "-where is_current and is_strong" in newsrec.views_diff("events", db=db)


def test_an_override_with_no_header_keeps_the_tags_and_comments():
    shipped = shipped_definitions()["first_reads"]
    mine = Definition("first_reads", "select 1", "override")
    assert (mine.tags, mine.comment, mine.column_comments) == (shipped.tags, shipped.comment, shipped.column_comments)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select user_id from raw_events", "must have the column event_id"),
        ("from events where is_strong", "recursion"),
        ("from logged_facts", "reads itself"),
        ("select nope from raw_events", "nope"),
        ("select 1; drop table runs", "one SELECT"),
    ],
)
def test_a_bad_override_is_refused_and_changes_nothing(db, override, sql, message):
    before = versions(db)
    with pytest.raises(NewsrecError, match=message):
        override("events", sql)
    assert versions(db) == before


def test_an_upgrade_keeps_overrides_features_and_aliases(db, override, ship):
    override("events", STRONG_ONLY)
    write(db, "create view features_one as select example_id, 1 as one from examples")
    newsrec.aliases_add("footy", "football", db=db)
    newsrec.aliases_remove("U.S.", db=db)
    aliases, before = newsrec.aliases_list(db=db), versions(db)

    ship(**{name: shipped_definitions()[name].sql + "-- newer\n" for name in ("events", "ratings")})
    assert {"ratings", "features_one"} <= changed(db, before)
    assert newsrec.views_show("events", db=db) == STRONG_ONLY
    assert newsrec.aliases_list(db=db).equals(aliases)
    assert "--- newer" in newsrec.views_diff("events", db=db)


def test_views_install_after_their_inputs_whatever_their_names(db, ship):
    ship(a_last="select x + 1 as x from m_middle", m_middle="select x + 1 as x from z_first", z_first="select 1 as x")
    assert newsrec.sql("from a_last", db=db).item() == 3


def test_an_upgrade_that_breaks_own_views_sets_them_aside_until_they_work(db, override, ship, caplog):
    ship(extra="select 1 as old", reader="select old as x from extra")
    override("extra", "select 2 as old")
    write(db, "create view features_one as select example_id, x from examples, reader")

    ship(extra="select 1 as new", reader="select new as y from extra")
    assert newsrec.sql("from reader", db=db).item() == 1
    assert newsrec.views_list(db=db).drop_nulls("problem")["view_name"].to_list() == ["extra", "features_one"]
    assert "Your extra is set aside" in caplog.text
    assert newsrec.views_show("extra", db=db) == "select 2 as old\n"

    ship(extra="select 1 as old", reader="select old as x from extra")
    assert newsrec.sql("from reader", db=db).item() == 2
    assert newsrec.views_list(db=db)["problem"].is_null().all()


def test_an_upgrade_does_not_overwrite_a_view_of_the_same_name(db, ship):
    write(db, "create view weekly as select 'mine' as whose")
    ship(weekly="select 'ours' as whose")
    assert newsrec.sql("from my_weekly", db=db).item() == "mine"


def test_edits_made_in_another_program_are_noticed(db):
    with duckdb.connect(db) as other:
        other.execute(f"create or replace view events as {STRONG_ONLY}")
        other.execute("create table gone as select 1 as x; create view features_a (example_id, b) as select 1, 2")
        other.execute("create view features_lost as select example_id, x from examples, gone; drop table gone")
        other.execute("drop view impressions")
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_events", [{"user_id": "u", "article_id": "a", "occurred_at": at()}])
        assert warehouse.rows("select (select count(*) from events), count(*) from impressions") == [(0, 0)]
        assert warehouse.value("select b from features_a") == 2
        own = warehouse.rows("select view_name, origin from view_catalog where origin != 'shipped' order by 1")
        assert own == [("events", "override"), ("features_a", "feature")]
        assert warehouse.rows("select view_name from broken_views") == [("features_lost",)]


def test_own_tables_and_helper_views_count_in_a_features_version(db):
    write(db, "create table Boost as select 1 as t; create view helper as from boost")
    write(db, "create view features_b as select example_id, t from examples, helper")
    for change in ("update boost set t = 2", "create or replace view helper as select -t as t from boost"):
        before = versions(db)
        write(db, change)
        assert changed(db, before) == {"features_b"}
    with pytest.raises(NewsrecError, match="features_b does not work"):
        write(db, "drop table boost")
    write(db, "drop view features_b")
    assert "features_b" not in versions(db)


def test_an_override_may_leave_out_the_optional_columns(db, tmp_path):
    columns = "row_id as event_id, user_id, article_id, occurred_at, occurred_at as clock_at, event_type, is_strong"
    (tmp_path / "events.sql").write_text(f"select {columns} from raw_events where is_current; -- mine\n")
    newsrec.views_override("events", tmp_path / "events.sql", db=db)
    newsrec.load(pl.DataFrame({"user_id": ["ann"], "item_id": "a", "time": "2024-01-01", "read_seconds": 9}), db=db)
    assert newsrec.sql("select user_id, read_seconds from events", db=db).rows() == [("ann", None)]


def test_an_override_of_a_view_that_goes_is_set_aside_and_not_left_to_do_nothing(db, override, ship, monkeypatch):
    ship(extra="select 1 as x")
    override("extra", "select 2 as x")
    monkeypatch.delitem(shipped_definitions(), "extra")
    ship()
    [(name, problem)] = newsrec.views_list(db=db).drop_nulls("problem").select("view_name", "problem").rows()
    assert (name, "no longer has" in problem) == ("extra", True)
    newsrec.views_reset("extra", db=db)
    assert "extra" not in newsrec.views_list(db=db)["view_name"]


def test_an_upgrade_does_not_overwrite_a_table_of_the_same_name(db, ship):
    write(db, "create table weekly as select 'mine' as whose")
    ship(weekly="select 'ours' as whose")
    assert newsrec.sql("from my_weekly", db=db).item() == "mine"
