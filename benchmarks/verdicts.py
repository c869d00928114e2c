"""How often an interval or a verdict is wrong. Prints the tables of docs/verdicts.md:

python -m benchmarks.verdicts intervals --data FOLDER
python -m benchmarks.verdicts noise
python -m benchmarks.verdicts slots [CASE ...]
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import polars as pl
import typer
from jinja2 import FileSystemLoader

import newsrec
from benchmarks.slot_logs import SlotLog
from newsrec.evaluation.intervals import READER_GROUPS, estimates
from newsrec.paths import shipped
from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Results
from newsrec.reporting.verdicts import verdict
from newsrec.warehouse.file import Warehouse, open_warehouse

app = typer.Typer()

PAIR = "most_read,auto"
CASES = {
    "slot": SlotLog(fall=1.5),
    "weak-slot": SlotLog(fall=0.3),
    "steep-slot": SlotLog(fall=4),
    "many-clicks": SlotLog(fall=1.5, has_one_click=False),
    "taste": SlotLog(fall=1.5, taste=8),
    "mild-taste": SlotLog(fall=1.5, taste=3),
}
# For each shown story, the AUC that its list would have if it were the one clicked.
_IF_CLICKED = f"""
    select model, feature_set, 'all' as slice, 'auc' as metric, group_id, article_id, occurred_at::date as day, 1 as n,
        (hash(user_id) % {READER_GROUPS})::integer as reader_group,
        (rank() over (shown order by score) - rank() over (shown order by score desc))
            / (2 * count(*) over shown - 2) + 0.5 as total
    from predictions window shown as (partition by model, group_id)
"""


@app.command()
def intervals(data: Annotated[Path, typer.Option(envvar="NEWSREC_DATA")], draws: int = 500) -> None:
    """How often the interval from a few of Deskdrop's test days covers auto's gain on the whole test period."""
    with TemporaryDirectory() as scratch:
        db = Path(scratch) / "deskdrop.duckdb"
        newsrec.load(data / "deskdrop", db=db)
        newsrec.compare("topn", db=db, models=PAIR, test_from="2016-12-01")
        with open_warehouse(db, "read") as warehouse:
            contest = _contest(warehouse)
            queries = (contest.query("reader_totals", model=model, groups=READER_GROUPS) for model in PAIR.split(","))
            totals = pl.concat(query.frame for query in queries).rename({"run": "feature_set"})
    days, whole = totals["day"].unique().sort(), _gain(totals)[0]
    print(f"The gain over all {len(days)} days is {whole:.3f}.\n")
    print("| test days | samples | covered, by readers alone | covered | median reach | reach needed for 95% |")
    print("|---|---|---|---|---|---|")
    for count in 3, 7, 14:
        for kind, samples in {
            "at random": [days.sample(count, seed=seed) for seed in range(draws)],
            "in a row": [days[first : first + count] for first in range(len(days) - count + 1)],
        }.items():
            parts = [totals.filter(pl.col("day").is_in(sample.implode())) for sample in samples]
            both, alone = (np.array([_gain(part.drop(unused)) for part in parts]) for unused in ([], ["day"]))
            covered = (f"{np.mean((each[:, 1] <= whole) & (whole <= each[:, 2])):.0%}" for each in (alone, both))
            reaches = np.median(both[:, 2] - both[:, 0]), np.quantile(abs(both[:, 0] - whole), 0.95)
            print("", f"{count}, {kind}", len(parts), *covered, *(f"±{each:.3f}" for each in reaches), "", sep=" | ")


@app.command()
def noise(sites: int = 10, draws: int = 100) -> None:
    """The advice when clicks are pure chance. All default models are fitted on a site; its test clicks are redrawn."""
    advice: Counter[str] = Counter()
    for site in range(sites):
        with _compared(SlotLog(lists=1500), site, None) as warehouse:
            scored = warehouse.frame(_IF_CLICKED)
            shown = scored.select("group_id", "article_id").unique().sort(pl.all())
            paired = "select distinct model, feature_set, versus_model, versus_feature_set from metric_differences"
            pairs = [(row[:2], row[2:]) for row in warehouse.rows(paired)]
            for draw in range(draws):
                clicked = shown.sample(fraction=1, shuffle=True, seed=site * draws + draw).unique(
                    "group_id", keep="first"
                )
                results = estimates(scored.join(clicked, clicked.columns), pairs)
                with warehouse.transaction(keep=False):
                    for table, rows in zip(("metrics", "metric_differences"), results, strict=True):
                        warehouse.execute(f"delete from {table}")
                        warehouse.append(table, rows.with_columns(run_id=1, task=pl.lit("click")))
                    advice[verdict(_contest(warehouse)).use.head] += 1
    _print("noise", advice)


@app.command()
def slots(cases: Annotated[list[str] | None, typer.Argument()] = None, sites: int = 20) -> None:
    """The advice when the slot matters. Each site is loaded, compared and judged as a user's would be."""
    for case in cases or CASES:
        advice: Counter[str] = Counter()
        for site in range(sites):
            with _compared(CASES[case], site, PAIR) as warehouse:
                advice[verdict(_contest(warehouse)).use.head] += 1
        _print(case, advice)


@contextmanager
def _compared(log: SlotLog, seed: int, models: str | None) -> Iterator[Warehouse]:
    with TemporaryDirectory() as scratch:
        db = Path(scratch) / "site.duckdb"
        newsrec.load(log.frames(seed), db=db, simulated=True)
        newsrec.compare("click", db=db, models=models)
        with open_warehouse(db) as warehouse:
            yield warehouse


def _print(case: str, advice: Counter[str]) -> None:
    counts = ", ".join(f"{head}: {n}" for head, n in advice.most_common())
    print(f"| {case} | {advice.total()} | {counts} |", flush=True)


def _contest(warehouse: Warehouse) -> Contest:
    return Contest(Results(warehouse, FileSystemLoader(shipped("reports"))).runs([])[0])


def _gain(totals: pl.DataFrame) -> tuple[float, float, float]:
    run = totals["feature_set"][0]
    return estimates(totals, [(("auto", run), ("most_read", run))])[1].select("value", "low", "high").row(0)


if __name__ == "__main__":
    newsrec.set_limits(threads=1)  # the data is too small to gain from more
    app()
