"""A family that reads what the audit cannot date is shown with and without, but used only once it is vouched for."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import newsrec
from newsrec.families import every_family
from newsrec.simulation import Site
from newsrec.warehouse.definitions import Definition
from newsrec.warehouse.install import install

SITE = Site(readers=30, stories=400, days=10)
TOTAL = "select example_id, extra['total']::double as total from examples inner join articles using (article_id)"


@pytest.mark.parametrize(
    ("sql", "unvouched"),
    [
        (TOTAL, ("extra",)),
        ("-- @vouch extra\n" + TOTAL, ()),
        ("-- @vouch totals\n" + TOTAL, ("extra",)),
        ("select example_id, len(r.EXTRA['plan']) as x from examples inner join readers r using (user_id)", ("extra",)),
        ("select example_id, n from examples, totals", ("totals",)),
        ("select example_id, n from examples, crm.plans", ("plans",)),
        ("select example_id, n from examples, helper", ("totals",)),
        ("select example_id, 2 * n as n from features_first", ("totals",)),
        ("select example_id, 2 * n as n from features_vouched", ()),
        ("select example_id, len(extra['x']) as x from examples inner join impressions on example_id = shown_id", ()),
        ("-- no extra\nselect example_id, len(title) as x from examples inner join articles using (article_id)", ()),
        ("select example_id, count(*) as n from examples, stored_known_reads, stop_words group by all", ()),
    ],
)
def test_what_cannot_be_dated(warehouse, sql, unvouched):
    warehouse.execute("""
        create table totals as select 1 as n; create view helper as from totals;
        create schema crm; create table crm.plans as select 1 as n
    """)
    first = "select example_id, n from examples, totals"
    own = {"first": first, "vouched": f"-- @vouch totals\n{first}", "x": sql}
    install(warehouse, [Definition(f"features_{name}", text, "feature") for name, text in own.items()])
    assert {family.name: family.unvouched for family in every_family(warehouse)}["x"] == unvouched


def load_with_totals(db, task):
    """Each story's outcome follows its total, and stories are too many for their counters to show that."""
    stories = SITE.stories().with_columns(total=pl.int_range(pl.len()).shuffle(0) % 5 + 1)
    log = (SITE.ratings(300) if task == "rating" else SITE.impressions(400, 4)).join(
        stories["article_id", "total"], "article_id"
    )
    outcome = (
        {"rating": "total"}
        if task == "rating"
        else {"clicked": pl.col("total") == pl.max("total").over("impression_id")}
    )
    newsrec.load([stories, log.with_columns(**outcome).drop("total")], db=db)


@pytest.mark.parametrize(("task", "features", "sign"), [("click", "popularity,mine", 1), ("rating", "history", -1)])
def test_a_total_is_shown_with_and_without_but_is_not_in_the_verdict(db, tmp_path, caplog, task, features, sign):
    load_with_totals(db, task)
    honest = newsrec.compare(task, db=db, models="auto", features=features.removesuffix(",mine"))
    caplog.set_level("INFO", "newsrec")
    (tmp_path / "mine.sql").write_text(TOTAL)
    newsrec.feature_add(tmp_path / "mine.sql", tasks=[task], db=db)
    assert "`-- @vouch extra`" in caplog.text
    assert newsrec.feature_list(db=db).filter(family="mine")["audit"].item() == "passes; unverified"

    run = newsrec.compare(task, db=db, models="auto", features=features)
    assert_frame_equal(run.metrics.drop("feature_set"), honest.metrics.drop("feature_set"))
    [tried] = run.ablations.to_dicts()
    assert tried["is_unverified"] and tried["value_without"] == pytest.approx(honest.leaderboard[tried["metric"]][0])
    assert sign * tried["difference"] > 0
    assert "mine (unverified)" in newsrec.report(tmp_path / "report.html", db=db).path.read_text(encoding="utf-8")


@pytest.mark.parametrize("header", ["", "-- @vouch extra\n"])
def test_it_reaches_a_served_model_only_once_vouched_for(db, tmp_path, header):
    load_with_totals(db, "rating")
    (tmp_path / "mine.sql").write_text(header + TOTAL)
    newsrec.feature_add(tmp_path / "mine.sql", tasks=["rating"], db=db)
    newsrec.recommend("U1", db=db)
    assert (b"mine.total" in newsrec.sql("select model from stored_models", db=db).item()) == bool(header)
