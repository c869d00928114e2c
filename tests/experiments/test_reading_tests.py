"""A made-up site of 600 readers. From day 14 a third of them, arm `new`, get more clicks from the send `daily`."""

import shlex
import shutil

import numpy as np
import polars as pl
import pytest
from rows import at
from typer.testing import CliRunner

import newsrec
from newsrec import NewsrecError
from newsrec.commands._root import app
from newsrec.experiments.assignment import assign
from newsrec.experiments.sends import record_sends
from newsrec.reporting.experiment_verdicts import experiment_verdict
from newsrec.warehouse.file import open_warehouse

c = pl.col
READERS = pl.DataFrame({"user_id": [f"reader{i}" for i in range(600)]})
BEGAN, ENDED = at(days=14), at(days=21)
ELSEWHERE = {"control": "old", "from_": BEGAN, "shares": "new=1,old=2"}


def with_times(rows, rng, first_day, days):
    seconds = pl.Series(rng.integers(0, days * 86400, rows.height))
    return rows.with_columns(timestamp=at(days=first_day) + pl.duration(seconds=seconds))


@pytest.fixture(scope="module")
def site(_empty_file, tmp_path_factory):
    db, rng = shutil.copy(_empty_file, tmp_path_factory.mktemp("live")), np.random.default_rng(0)
    newsrec.experiment_start("spring", ["old=most_read", "new=auto"], db=db, shares="2,1", days=7)
    with open_warehouse(db) as warehouse:
        arms = assign(warehouse, "spring", READERS["user_id"], BEGAN)
        lists = arms.join(pl.DataFrame({"rank": [1, 2, 3], "article_id": ["x", "y", "z"]}), how="cross")
        record_sends(warehouse, lists, "daily", BEGAN, "spring")
    clicks = lists.filter(rng.random(lists.height) < np.where(lists["arm"] == "new", 0.4, 0.2))
    clicks = with_times(clicks.select("user_id", "article_id", placement=pl.lit("daily")), rng, 14, 1)
    activity = rng.lognormal(0, 1, 600)
    views = READERS[rng.choice(600, 9000, p=activity / activity.sum())]
    views = with_times(views.with_columns(article_id=pl.Series(rng.integers(0, 300, 9000)).cast(str)), rng, 0, 22)
    reads = pl.concat([views, clicks], how="diagonal")
    subscribed = with_times(READERS.sample(120, seed=0), rng, 14, 7)
    log = pl.concat(
        [reads.with_columns(event_type=pl.lit("read")), subscribed.with_columns(event_type=pl.lit("subscribe"))],
        how="diagonal",
    ).join(arms.select("user_id", lasting="arm"), "user_id")
    log = log.with_columns(
        late=pl.when(c("timestamp") >= BEGAN).then("lasting").otherwise(pl.lit("old")),
        by_view=pl.Series(rng.choice(["old", "new"], log.height)),
    )
    newsrec.load([log, arms.select("user_id", variant="arm", secret="user_id")], db=db)
    return db, arms, reads


@pytest.fixture
def db(site, tmp_path):
    return shutil.copy(site[0], tmp_path / "newsrec.duckdb")


def means(arms, rows):
    """Rows for each reader, in the control and in `new`."""
    counted = arms.join(rows.group_by("user_id").len(), "user_id", "left").fill_null(0)
    return pytest.approx(counted.group_by("arm").agg(c("len").mean()).sort("arm", descending=True)["len"].to_list())


def firsts(reads):
    first = reads.group_by("user_id", "article_id").agg(c("timestamp").min())
    return first.filter(c("timestamp").is_between(BEGAN, ENDED, "left"))


def values(reading, metric):
    return reading.metrics.filter(metric=metric)["value"].to_list()


def test_every_assigned_reader_counts_for_the_planned_days(site, db):
    _, arms, reads = site
    reading = newsrec.experiment_read("spring", db=db)
    assert values(reading, "reads") == means(arms, firsts(reads))
    assert values(reading, "return_days") == means(
        arms, firsts(reads).select("user_id", c("timestamp").dt.date()).unique()
    )
    assert values(reading, "clicks") == means(arms, reads.drop_nulls("placement"))
    assert values(reading, "click_rate") == pytest.approx([value / 3 for value in values(reading, "clicks")])
    assert reading.metrics.filter(metric="subscribe").select((c("value") * c("readers")).sum()).item() == pytest.approx(
        120
    )
    clicks = reading.metrics.filter(metric="clicks", arm="new").row(0, named=True)
    assert 0 < clicks["low"] < 1 < clicks["high"]
    said = experiment_verdict(reading)
    assert (said.use.head, said.gain.head) == (
        "Use “new”",
        f"About {round(clicks['weekly'], -1):.0f} more clicks a week",
    )
    assert "final result, from 600 readers over 7 days" in said.certainty.detail

    early = newsrec.experiment_read("spring", db=db, until=at(days=16))
    assert early.metrics.filter(metric="clicks", arm="new")["low"].item() < clicks["low"]  # on the very same clicks
    assert "day 2 of 7" in experiment_verdict(early).certainty.detail
    assert experiment_verdict(early).gain.head == said.gain.head.replace("a week", "so far")


@pytest.mark.parametrize("column", ["variant", "lasting", "late"])
def test_a_test_run_elsewhere_is_read_from_a_column_of_the_readers_or_log(site, db, column):
    _, arms, reads = site
    logged = newsrec.sql("select user_id, occurred_at from raw_events", db=db).filter(c("occurred_at") < ENDED)
    if column != "variant":  # earlier rows count only if they hold the reader's arm
        arms = arms.join(logged if column == "lasting" else logged.filter(c("occurred_at") >= BEGAN), "user_id", "semi")
    reading = newsrec.experiment_read(db=db, column=column, until=ENDED, **ELSEWHERE)
    assert values(reading, "reads") == means(arms, firsts(reads))
    assert reading.settings["metric"] == "reads" and "clicks" not in reading.metrics["metric"]


@pytest.mark.parametrize(("column", "cause"), [("variant", "sizes are off"), ("by_view", "not split by reader")])
def test_an_unsound_test_has_no_verdict_and_no_lifts(db, column, cause):
    reading = newsrec.experiment_read(db=db, column=column, control="old", from_=BEGAN, placement="daily")
    said = experiment_verdict(reading)
    assert said.use.head == "No verdict" and cause in said.use.detail
    assert reading.metrics["lift"].count() == 0


def test_clicks_do_not_decide_when_the_log_cannot_tell_them_from_other_reads(db):
    with open_warehouse(db) as warehouse:
        warehouse.execute("update raw_events set placement = null")
    reading = newsrec.experiment_read("spring", db=db)
    assert reading.metrics.filter(metric="clicks", arm="new")["finding"].item() == "more"
    assert reading.settings["metric"] == "reads" and "found anyway" in reading.notes[0]


def test_clicks_that_the_rest_of_the_site_lost_are_called_so(db):
    with open_warehouse(db) as warehouse:
        warehouse.execute(
            "delete from raw_events where placement is null and occurred_at >= $1 and extra['late'] = 'new'", BEGAN
        )
    said = experiment_verdict(newsrec.experiment_read("spring", db=db))
    assert said.use.head == "Keep “old”" and "won on clicks, but did clearly worse on all reads" in said.use.detail
    assert said.practice.head == "Clicks were taken from elsewhere on the site"


def test_a_stopped_test_serves_one_arm_and_is_read_up_to_then(db):
    assert newsrec.experiment_stop("spring", db=db, keep="new", at=at(days=17)) == "new"
    assert newsrec.experiment_stop("spring", db=db) == "new"
    with open_warehouse(db) as warehouse:
        assert set(assign(warehouse, "spring", [*READERS["user_id"], "stranger"], at(days=18))["model"]) == {"auto"}
    assert newsrec.experiment_read("spring", db=db).settings["days"] == 3
    listed = newsrec.experiment_list(db=db)
    assert (listed["readers"].sum(), listed["is_kept"].to_list()) == (600, [False, True])


def test_the_report_has_the_verdict_the_sends_and_a_command_that_repeats_the_run(db, tmp_path):
    with open_warehouse(db) as warehouse:
        warehouse.execute("update raw_readers set extra = map {'variant': replace(extra['variant'], 'new', '<b>new')}")
    first = newsrec.experiment_read(
        db=db, column="variant", control="old", from_=BEGAN, shares=[2, 1], placement="daily"
    )
    report = newsrec.report(tmp_path / "report.html", db=db)
    page = report.path.read_text(encoding="utf-8")
    assert "Use “<b>new”" in str(report) and "Use “&lt;b&gt;new”" in page and "<b>new" not in page
    assert "of the 1,800 stories that were sent" in page
    again = CliRunner().invoke(app, [*first.settings["command"], "--db", str(db), "--format", "csv"])
    assert pl.read_csv(again.stdout.encode())["low"].to_list() == pytest.approx(first.metrics["low"].to_list())


def test_a_smaller_lift_or_less_traffic_needs_more_days(db):
    large, small = (newsrec.experiment_plan(lift, db=db, metric="reads") for lift in ("30%", 0.01))
    assert (large.days, small.days) == (7, None)
    assert small.lengths["is_measured"].to_list() == [True, True, False, False, False, False]
    assert (
        newsrec.experiment_plan("30%", db=db, metric="reads", traffic=0.2).lengths["power"][0]
        < large.lengths["power"][0]
    )
    assert newsrec.experiment_plan("60%", db=db, placement="daily").metric == "clicks"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("start spring --arm a=auto --arm b=newest", "has begun"),
        ("start 'two words' --arm a=auto --arm b=newest", "needs a name"),
        ("start x --arm a=auto", "from 2 to 10 arms"),
        ("start x --arm a=auto --arm a=newest", "Two arms are named 'a'"),
        ("start x --arm auto --arm b=newest", "NAME=MODEL"),
        ("start x --arm a=auto --arm b=newst", "Did you mean 'newest'"),
        ("start x --arm a=auto --arm b=auto:absent.toml", "cannot be read"),
        (f"start x --arm a=auto --arm b=auto:{__file__}", "cannot be used"),
        ("start x --arm a=auto --arm b=newest --shares 1,2,3", "a share for each arm: a, b"),
        ("start x --arm a=auto --arm b=newest --shares 1,nan", "numbers above 0"),
        ("start x --arm a=auto --arm b=newest --days 0", "--days must be"),
        ("start x --arm a=auto --arm b=newest --metric subscibe", "Did you mean 'subscribe'"),
        ("stop spring --keep newer", "Did you mean 'new'"),
        ("read", "Name an experiment"),
        ("read spring --days 3", "run elsewhere"),
        ("read spring --until 2024-01-02", "nothing to read"),
        ("read spring --placement dayly", "Did you mean 'daily'"),
        ("read --column varient --control old --from 2024-01-15", "Did you mean 'variant'"),
        ("read --column secret --control old --from 2024-01-15", "over 10 values"),
        ("read --column variant --control A --from 2024-01-15", "Choose from: new, old"),
        ("read --column variant --control old --from 2025-01-01", "Load later logs"),
        ("plan --lift 5", "as 60% or 0.6"),
        ("plan --lift 5% --until 2024-01-03", "needs a week of logs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(site, command, message):
    done = CliRunner().invoke(app, ["experiment", *shlex.split(command), "--db", str(site[0])])
    assert isinstance(done.exception, NewsrecError) and message in str(done.exception)
