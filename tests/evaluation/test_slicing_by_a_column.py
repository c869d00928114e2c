"""`compare --by`, against means worked out from the loaded frames."""

import html
import json
import shutil

import polars as pl
import pytest
from typer.testing import CliRunner

import newsrec
from newsrec.commands._root import app
from newsrec.simulation import Site

PLANS = ["gold", "<b>it's: free</b>", None]
SITE = Site(readers=60, stories=150, days=8)
NUMBER = pl.col("user_id").str.slice(1).cast(int)
READERS = (
    SITE.events(3000)
    .select(pl.col("user_id").unique().sort())
    .with_columns(
        plan=(NUMBER % 3).replace_strict(dict(enumerate(PLANS))),
        age=20 + NUMBER,
        nickname=pl.format("secret{}", NUMBER),
    )
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    db = tmp_path_factory.mktemp("slices") / "site.duckdb"
    hour = pl.col(pl.Datetime).dt.hour()
    events = SITE.events(3000).with_columns(shift=pl.when(hour < 12).then(pl.lit("early")).otherwise(pl.lit("late")))
    shown = SITE.impressions(500).with_columns(placement=pl.when(NUMBER % 2 == 0).then(pl.lit("box")))
    newsrec.load([SITE.stories(), events, shown, READERS], db=db)
    return db


@pytest.fixture(scope="module")
def run(site):
    return newsrec.compare("click", db=site, models="most_read,newest", by="Plan,age,nickname,placement")


def scores(db, run, metric):
    return newsrec.sql("from group_metrics", db=db).filter(run_id=run.run_id, model="newest", metric=metric)


def sliced(db, run, metric, prefix):
    rows = newsrec.sql("from metrics", db=db).filter(run_id=run.run_id, model="newest", metric=metric)
    rows = rows.filter(pl.col("slice").str.starts_with(prefix))
    return dict(rows.select(pl.col("slice").str.strip_prefix(prefix), "value").rows())


def means(rows, value):
    ending = (pl.lit(": ") + value).fill_null(" (blank)")
    return pytest.approx(dict(rows.group_by(ending.alias("slice")).agg(pl.col("value").mean()).rows()))


def test_a_readers_column_and_a_logs_give_each_values_own_mean(site, run):
    rows = scores(site, run, "auc").join(READERS, "user_id", "left")
    assert sliced(site, run, "auc", "by readers.plan") == means(rows, pl.col("plan"))
    assert sliced(site, run, "auc", "by impressions.placement") == means(
        rows, pl.when(NUMBER % 2 == 0).then(pl.lit("box"))
    )
    assert "by readers.plan: gold" in run.slices["slice"]


def test_a_list_is_in_the_section_of_each_story_that_was_clicked(site, run):
    clicked = (
        "select distinct group_id, section from impressions inner join articles using (article_id) where is_clicked"
    )
    rows = scores(site, run, "auc").join(newsrec.sql(clicked, db=site), "group_id")
    assert sliced(site, run, "auc", "section") == means(rows, pl.col("section"))


def test_many_numbers_are_banded_and_rare_values_are_pooled(site, run):
    bands = sliced(site, run, "auc", "by readers.age: ")
    [edge] = [float(name.removeprefix("under ")) for name in bands if name.startswith("under ")]
    young = scores(site, run, "auc").join(READERS, "user_id").filter(pl.col("age") < edge)
    assert len(bands) == 4
    assert bands[f"under {edge:g}"] == pytest.approx(young["value"].mean())
    assert set(sliced(site, run, "auc", "by readers.nickname")) <= {" (other)", " (blank)"}


def test_a_daily_list_takes_a_logs_column_from_the_first_read(site, tmp_path):
    db = shutil.copy(site, tmp_path)
    command = ["compare", "--task", "topn", "--models", "newest", "--by", "shift", "--db", db, "--format", "json"]
    printed = pl.DataFrame(json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout))
    first = newsrec.sql(
        """select user_id, article_id, min(occurred_at) as at, hour(min(occurred_at)) < 12 as is_early
        from events group by all""",
        db=db,
    )
    lists = newsrec.sql("from task_topn_truth inner join task_topn_lists using (group_id)", db=db)
    early = lists.join(first.filter("is_early"), ["user_id", "article_id"])
    early = early.filter(pl.col("at").dt.date() == pl.col("occurred_at").dt.date())
    scored = newsrec.sql("from group_metrics where task = 'topn' and metric = 'ndcg@10'", db=db)
    expected = scored.join(early, "group_id", "semi")["value"].mean()
    assert printed.filter(slice="by events.shift: early", metric="ndcg@10")["value"].item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("column", "message"),
    [("plans", "no column .* named 'plans'. Did you mean 'plan'"), ("user_id", "is an id"), ("body", "blank in every")],
)
def test_a_column_that_cannot_group_is_refused(site, column, message):
    with pytest.raises(newsrec.NewsrecError, match=message):
        newsrec.compare("click", db=site, by=column)


def test_the_report_names_the_weakest_value_as_text_and_the_public_copy_has_none(site, run, tmp_path, monkeypatch):
    monkeypatch.setattr("newsrec.reporting.charts.Figure.svg", "")
    page = newsrec.report(tmp_path / "report.html", db=site).path.read_text(encoding="utf-8")
    weakest, auc = min(sliced(site, run, "auc", "by readers.plan").items(), key=lambda item: item[1])
    name = "no plan" if weakest == " (blank)" else f"plan “{weakest[2:]}”"
    assert f"Newest scores worst for {name}: AUC {auc:.3f}" in html.unescape(page)
    assert PLANS[1] in html.unescape(page)
    assert "<b>" not in page
    assert "secret" not in page
    assert "--by readers.plan,readers.age" in page

    public = newsrec.publish(tmp_path / "public.duckdb", db=site, aggregates_only=True)
    for table in ("metrics", "metric_differences"):
        kinds = newsrec.sql(f"from {table}", db=public)["slice"].str.extract(r"^(\w+)")
        assert set(kinds) == {"all", "reader", "story", "section"}
