"""The cron job's time on a simulated site with 400,000 reads a day. These figures say nothing of accuracy.

    python -m benchmarks.refresh FOLDER [--days 30]

The history is written and loaded once, and kept in FOLDER. Each run then goes on from where the last one stopped.
"""

from datetime import timedelta
from pathlib import Path
from statistics import median

import duckdb
import polars as pl
import typer

from benchmarks.simulated_data import CHUNK_HOURS, sink
from benchmarks.timing import header, newsrec, row, timed
from newsrec.simulation import Site
from newsrec.simulation.site import START

VISITS_A_DAY, STORIES_A_DAY, READERS = 200_000, 1560, 500_000
QUARTER = timedelta(minutes=15)


def main(folder: Path, days: int = 30, refreshes: int = 3) -> None:
    """Time a load of 15 minutes' rows, `related --all`, and `recommend` for 1,000 readers and for one."""
    folder, site = folder.resolve(), Site(READERS, STORIES_A_DAY * (days + 3), days + 1)
    db, stories = ("--db", folder / "site.duckdb"), site.stories()

    def visits(first_hour: int) -> pl.DataFrame:
        return site.visits(VISITS_A_DAY * CHUNK_HOURS // 24, range(first_hour, first_hour + CHUNK_HOURS))

    noon = 24 * days + 12
    if not db[1].exists():
        (history := folder / "history").mkdir(parents=True, exist_ok=True)
        start = START + timedelta(hours=noon)
        past = (visits(hour).filter(pl.col("timestamp") < start) for hour in range(0, noon, CHUNK_HOURS))
        sink(past, history / "views.parquet")
        stories.filter(pl.col("published_at") < start).write_parquet(history / "stories.parquet")
        first = timed(newsrec("load", history, *db))
        print(f"The first load took {first.seconds:.0f} s and {first.peak_gb:.1f} GB.")
    with duckdb.connect(db[1], read_only=True) as con:
        [(events, last_at)] = con.execute("select count(*), max(occurred_at) from events").fetchall()
    fitted = timed(newsrec("related", "N1", *db), newsrec("recommend", "U1", *db))
    print(f"{events:,} events. Fitting any model that was out of date took {fitted.seconds:.0f} s.")

    rest, seconds = pl.concat(map(visits, range(noon, noon + 12, CHUNK_HOURS))), []
    for number in range(1, refreshes + 1):
        start = last_at - (last_at - START) % QUARTER + number * QUARTER
        views = rest.filter(pl.col("timestamp").is_between(start, start + QUARTER, "left"))
        views.write_csv(folder / "views.csv")
        stories.filter(pl.col("published_at").is_between(start, start + QUARTER, "left")).write_csv(folder / "new.csv")
        views.select("user_id").unique(maintain_order=True).head(1000).write_csv(folder / "online.csv")
        steps = (
            ("load", folder / "views.csv", folder / "new.csv"),
            ("related", "--all", "-o", folder / "related.json"),
            ("recommend", "--users", folder / "online.csv", "-o", folder / "lists.json"),
            ("recommend", views["user_id"][0]),
        )
        seconds.append([timed(newsrec(*step, *db)).seconds for step in steps])
    header("events", "load", "related --all", "1,000 readers", "the three", "one reader")
    *parts, one = map(median, zip(*seconds, strict=True))
    row(f"{events:,}", *parts, median(sum(each[:3]) for each in seconds), one)


if __name__ == "__main__":
    typer.run(main)
