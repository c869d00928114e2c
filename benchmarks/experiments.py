"""Whether live tests keep their promises. Prints the tables of docs/experiments.md:

python -m benchmarks.experiments errors LOGS [--draws N]
python -m benchmarks.experiments power LOGS [--draws N]
python -m benchmarks.experiments speed [--readers N]

LOGS is anything that `newsrec load` takes. Its real readers are put in made-up arms. A lift is planted by counting each
of an arm's reads or clicks twice, with that chance.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import typer

import newsrec
from benchmarks import timing
from benchmarks.timing import header, row
from newsrec.experiments import outcomes, planning
from newsrec.experiments.assignment import assign
from newsrec.experiments.sends import record_sends
from newsrec.experiments.statistics import ERROR_RATE, Arms, Earlier, Lift, Outcome, error_rate, lifts, relative_noise
from newsrec.simulation.newsletter import NewsletterSite
from newsrec.simulation.site import START
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

app = typer.Typer()

DAYS = 14
PLANTED = 0.2
BEGAN = START + timedelta(days=7)  # the simulated test
# What each day's look may spend.
DESIGNS = {
    "planned": [error_rate(day, DAYS, is_final=day == DAYS) for day in range(1, DAYS + 1)],
    "open": [error_rate(day, None, is_final=False) for day in range(1, DAYS + 1)],
    "plain": [ERROR_RATE] * DAYS,
}


@app.command()
def errors(logs: Path, draws: int = 2000) -> None:
    """Tests of two weeks with a look every day: how often one names a winner by luck, or misses a planted lift."""
    with _loaded(logs) as scope:
        starts = _starts(scope, DAYS, timedelta(days=28))
        tests = [[_measured(scope, start, day, DAYS) for day in range(1, DAYS + 1)] for start in starts]
    print(f"{len(starts)} fortnight(s), up to {max(len(days[0]['reads'].counts) for days in tests):,} readers")
    false_winners = [f"false winners, {design}" for design in DESIGNS]
    header("metric", "shares", *false_winners, "covered, planned", "covered, open", "variance removed")
    for metric in tests[0][0]:
        for share in (0.5, 0.1):
            rng, found = np.random.default_rng(0), []
            for draw in range(draws):
                days = [day[metric] for day in tests[draw % len(tests)]]
                arms = _arms(rng, days[0], share)
                null = [any(_is_clear(lift) for lift in _looks(days, arms, design)) for design in DESIGNS]
                planted = _planted(rng, days, arms, PLANTED)
                covered = [all(map(_covers, _looks(planted, arms, design))) for design in ("planned", "open")]
                found.append(null + covered)
            last = [days[-1][metric] for days in tests]
            left = np.mean(
                [relative_noise(one) / relative_noise(replace(one, earlier=Earlier(0 * one.counts))) for one in last]
            )
            row(metric, f"{1 - share:.0%}, {share:.0%}", *(f"{x:.1%}" for x in [*np.mean(found, axis=0), 1 - left]))


@app.command()
def power(logs: Path, metric: str = "reads", draws: int = 400) -> None:
    """Plan on the logs so far, plant the smallest lift that the plan promises to find, and run the days that follow."""
    rng, found = np.random.default_rng(0), defaultdict(list)
    with _loaded(logs) as scope:
        _, end = outcomes.data_period(scope)
        for start in _starts(scope, 7, planning.WEEK):
            try:
                replays = list(planning.replays(scope, metric, outcomes.find_clicks(scope, start, None), start))
            except newsrec.NewsrecError:  # the metric was not yet logged
                continue
            short_logs = [replays[0].stretched(days) for days in planning.LENGTHS[1:]]
            for replay in dict.fromkeys([*replays, *short_logs]):
                lift = planning.plan_from([replay], metric, 1, [0.5, 0.5], 0.8).lengths["smallest_lift"][0]
                if lift and lift <= 1 and start + timedelta(days=replay.days) <= end:
                    outcome = _measured(scope, start, replay.days, replay.days)[metric]
                    wins = [_wins(rng, outcome, lift) for _ in range(draws)]
                    found[not replay.is_measured, replay.days].append((lift, np.mean(wins)))
    header("days", "plan", "starts", "median lift", "found (80% promised)", "at the worst start")
    for (is_stretched, days), results in sorted(found.items()):
        planted, rates = np.array(results).T
        figures = (f"{x:.0%}" for x in (np.median(planted), rates.mean(), rates.min()))
        row(days, "extrapolated" if is_stretched else "measured", len(results), *figures)


@app.command()
def speed(readers: int = 1_000_000) -> None:
    """`experiment read` as a whole process, on a simulated site: a week before the test, and a week of it."""
    with TemporaryDirectory() as scratch:
        print(_simulate(db := Path(scratch) / "site.duckdb", readers))
        header("test", "seconds")
        elsewhere = ["--column", "variant", "--control", "old", "--from", BEGAN]
        for name, words in (("newsrec's own", ["test"]), ("run elsewhere", elsewhere)):
            row(name, timing.timed(timing.newsrec("experiment", "read", *words, "--db", db)).seconds)


def _simulate(db: Path, readers: int) -> str:
    site = NewsletterSite(readers, 2000, 14)
    stories = site.stories()
    newest = stories.filter(pl.col("published_at") < BEGAN).tail(10).select("article_id").with_row_index("rank", 1)
    newsrec.load(stories, db=db, simulated=True)
    newsrec.experiment_start("test", ["old=most_read", "new=auto"], db=db)
    with open_warehouse(db) as warehouse:
        arms = assign(warehouse, "test", (f"U{n + 1}" for n in range(readers)), BEGAN)
        lists = arms.join(newest, how="cross")
        record_sends(warehouse, lists, "weekly", BEGAN, "test")
    logs = [site.events(3 * readers), site.clicks(lists, BEGAN, "weekly")]
    newsrec.load([*logs, arms.select("user_id", variant="arm")], db=db, simulated=True)
    return f"{readers:,} readers, {sum(map(len, logs)):,} events, {len(lists):,} stories sent"


@contextmanager
def _loaded(logs: Path) -> Iterator[Scope]:
    with TemporaryDirectory() as scratch:
        newsrec.load(logs, db=(db := Path(scratch) / "logs.duckdb"))
        with outcomes.opened(db) as (_, scope):
            yield scope


def _starts(scope: Scope, days: int, step: timedelta) -> list[datetime]:
    """When tests of this length may begin: counting back from the logs' end, while 13 days come before."""
    first, last = outcomes.data_period(scope)
    latest = last - timedelta(days=days)
    return [latest - n * step for n in range((latest - first - timedelta(days=13)) // step + 1)]


def _measured(scope: Scope, start: datetime, day: int, days: int) -> dict[str, Outcome]:
    """The outcomes up to one day of a test, for everyone who is known by its end. Their order is the same each day."""
    outcomes.request(scope, start, start + timedelta(days=day))
    readers = outcomes.choose_readers(
        scope, f"{planning.EVERYONE} order by user_id", start, start + timedelta(days=days)
    )
    return outcomes.measure(scope, readers, outcomes.find_clicks(scope, start, None), [])


def _arms(rng: np.random.Generator, outcome: Outcome, share: float) -> Arms:
    return (rng.random(len(outcome.counts)) < share).astype(int)


def _planted(rng: np.random.Generator, days: list[Outcome], arms: Arms, lift: float) -> list[Outcome]:
    daily = np.diff([day.counts for day in days], axis=0, prepend=0).astype(int)
    extra = rng.binomial(daily, lift * arms).cumsum(axis=0)
    return [replace(day, counts=day.counts + more) for day, more in zip(days, extra, strict=True)]


def _looks(days: list[Outcome], arms: Arms, design: str) -> Iterator[Lift | None]:
    return (lifts(day, arms, 2, error)[0] for day, error in zip(days, DESIGNS[design], strict=True))


def _is_clear(lift: Lift | None) -> bool:
    return lift is not None and lift.finding != "unclear"


def _covers(lift: Lift | None) -> bool:
    """A look that gives no interval is not wrong."""
    return lift is None or lift.low is None or lift.low <= PLANTED <= lift.high


def _wins(rng: np.random.Generator, outcome: Outcome, lift: float) -> bool:
    arms = _arms(rng, outcome, 0.5)
    [found] = lifts(_planted(rng, [outcome], arms, lift)[0], arms, 2, DESIGNS["planned"][-1])
    return found is not None and found.finding == "more"


if __name__ == "__main__":
    app()
