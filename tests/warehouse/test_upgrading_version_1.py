"""Files that the release of format version 1 really wrote. Its code comes from this repository's history."""

import io
import os
import shutil
import subprocess
import sys
import tarfile

import duckdb
import polars as pl
import pytest
from conftest import ROOT
from exports import clean_views, rows

import newsrec
from newsrec import state
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse

RELEASE = "94c6d93"
# What an analyst did with that release.
SCRIPT = """
from pathlib import Path
import duckdb, newsrec

newsrec.load(["stories.csv", "views.csv", "ratings.csv", "shown-0.csv", "shown-1.csv"], timezone="UTC")
Path("short.csv").write_text("".join(Path("late.csv").read_text().splitlines(keepends=True)[:-3]))
newsrec.load("late.csv")
Path("late.csv").write_text(Path("short.csv").read_text())
newsrec.load("late.csv")
newsrec.forget("U3")
Path("events.sql").write_text(newsrec.views_show("events").replace("is_current", "is_current and user_id != 'U4'"))
newsrec.views_override("events", "events.sql")
Path("hour.sql").write_text("-- @tasks rating\\nselect example_id, hour(occurred_at) as hour from examples")
newsrec.feature_add("hour.sql")
newsrec.aliases_add("footy", "football")
newsrec.compare("topn", models="most_read,newest")
newsrec.compare("rating", models="auto", features="history")
with duckdb.connect("newsrec.duckdb") as con:
    con.execute("create table plans as select 'U1' as user_id; create table logins as select 'mine' as note")
"""
KEPT = {
    "runs": "select run_id, kind, settings::varchar from runs",
    "metrics": "select run_id, model, slice, metric, value from metrics where feature_set not like '% without %'",
    "aliases": "from class_aliases",
    "plans": "from plans",
    "forgotten": "from forgotten_readers",
    "own views": "select view_name, origin, sql from view_catalog where origin != 'shipped'",
    "ratings": "select user_id, article_id, rated_at, rating from ratings",
    "events": "select distinct user_id, article_id, occurred_at from events where article_id not like 'http%'",
    "stories": "select article_id, title, section, url, published_at from articles where article_id not like 'http%'",
    "classes": "from article_classes",
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode and not os.environ.get("CI"):
        pytest.skip("needs the repository's history")
    code, folder = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("version_1")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(code, filter="data")

    site = Site(readers=12, stories=40, days=6)
    stories = site.stories().with_columns(status=pl.when(article_id="N5").then(pl.lit("draft")))
    views = site.events(300).join(stories, "article_id", maintain_order="left")
    views = views.select("user_id", "url", "timestamp", "event_type", referrer=pl.lit("search"))
    reset = views.head(1).with_columns(url=pl.lit("https://example.org/reset?token=SECRET"))
    shown = site.impressions(30, 4)
    files = {
        "stories": stories,
        "views": pl.concat([reset, views[:-20]]),
        "late": views[-20:],
        "ratings": site.ratings(60),
    }
    for name, frame in (files | {"shown-0": shown[::2], "shown-1": shown[1::2]}).items():
        frame.write_csv(folder / f"{name}.csv")
    environment = os.environ | {"PYTHONPATH": str(code)}
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=folder, env=environment, check=True)
    return folder


@pytest.fixture
def old(written, tmp_path):
    return shutil.copy(written / "newsrec.duckdb", tmp_path / "old.duckdb")


def content(db, queries):
    with duckdb.connect(db, read_only=True) as con:
        return {name: con.sql(f"from ({query}) order by all").fetchall() for name, query in queries.items()}


def test_it_opens_whole_and_has_the_tables_of_a_new_file(old, db):
    before = content(old, KEPT)
    ablated = content(
        old, {"rows": "select slice, metric, value from metrics where feature_set = 'history without hour'"}
    )
    assert content(old, {"version": "select format_version from file_info"}) == {"version": [(1,)]}
    assert rows(old, "select format_version from file_info") == [(2,)]
    assert all(before.values()) and content(old, KEPT) == before
    moved = "select slice, metric, value_without from ablations where (feature_set, left_out) = ('history', 'hour')"
    assert ablated["rows"] and content(old, {"rows": moved}) == ablated
    assert rows(old, "from metrics where feature_set = 'history without hour'") == rows(old, "from stale_inputs") == []
    assert rows(old, "from broken_views") == [] and rows(old, "from my_logins") == [("mine",)]
    assert rows(old, "select article_id from articles where withdrawn_at is not null or url like '%reset%'") == [
        ("N5",)
    ]

    columns = """
        select table_name, column_name, data_type, is_nullable, column_default from duckdb_columns()
        semi join duckdb_tables() using (table_oid) where table_name not in ('plans', 'my_logins')
    """
    assert content(old, {"columns": columns}) == content(db, {"columns": columns})
    assert newsrec.compare("rating", db=old, models="mean").run_id == 3
    assert newsrec.recommend("U1", db=old, k=3).height == 3


def test_loading_the_exports_again_fills_in_what_version_1_dropped(written, old, db):
    exports = [written / f"{name}.csv" for name in ("stories", "views", "ratings", "shown-0", "shown-1", "late")]
    newsrec.views_reset("events", db=old)
    newsrec.aliases_add("footy", "football", db=db)
    newsrec.forget("U3", db=db)
    for file in (old, db):
        newsrec.load(exports, db=file)
    assert rows(old, "select distinct extra['referrer'] from events") == [("search",)]
    assert clean_views(old) == clean_views(db)


def test_an_upgrade_that_was_stopped_goes_on(old, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(state, "follow_load", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError), open_warehouse(old):
            pass
    assert rows(old, "select count(*) from articles where article_id like '%reset%'") == [(0,)]
