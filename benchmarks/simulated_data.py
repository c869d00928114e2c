"""Large simulated data sets in publishers' layouts, for measuring time and memory. They say nothing of accuracy.

    python -m benchmarks.simulated_data mind|ebnerd|events FOLDER [--scale 0.1]

Logs are made and written a few hours at a time, so memory does not grow with their length.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import polars as pl
import typer

from newsrec.simulation import Site

CHUNK_HOURS = 2


def _chunks(rows: float, first_day: int, end_day: int) -> Iterator[tuple[int, range]]:
    starts = range(24 * first_day, 24 * end_day, CHUNK_HOURS)
    for start in starts:
        yield max(round(rows / len(starts)), 1), range(start, start + CHUNK_HOURS)


def _lists(site: Site, lists: float, list_size: int, first_day: int, end_day: int) -> Iterator[pl.DataFrame]:
    """A row for each impression, with `article_id` and `clicked` as lists."""
    written = 0
    for count, hours in _chunks(lists, first_day, end_day):
        shown = site.impressions(count, list_size, hours).with_columns(pl.col("impression_id") + written)
        yield shown.group_by("impression_id", "user_id", "timestamp", maintain_order=True).agg("article_id", "clicked")
        written += count


def _histories(site: Site, reads: float, first_day: int, end_day: int) -> pl.DataFrame:
    """A row for each reader, with lists of what they read, when, and whether they liked it."""
    events = pl.concat(site.events(count, hours) for count, hours in _chunks(reads, first_day, end_day))
    firsts = events.group_by("user_id", "article_id", maintain_order=True).agg(
        pl.col("timestamp").first(), is_liked=(pl.col("event_type") == "like").any()
    )
    return firsts.group_by("user_id", maintain_order=True).agg(pl.all())


def sink(chunks: Iterator[pl.DataFrame], path: Path) -> None:
    with TemporaryDirectory(dir=path.parent) as scratch:
        for number, chunk in enumerate(chunks):
            chunk.write_parquet(f"{scratch}/{number:06}.parquet")
        pl.scan_parquet(f"{scratch}/*.parquet").sink_parquet(path)


def write_mind(folder: Path, scale: float = 1) -> None:
    """At scale 1, MIND-large's shape: 2.2 million impressions, 80 million shown stories, 100,000 stories."""
    site = Site(readers=round(750_000 * scale), stories=round(100_000 * scale), days=21)
    news = site.stories().select(
        "article_id",
        "section",
        pl.col("tags").str.split("|").list.first(),
        "title",
        "abstract",
        "url",
        title_entities=pl.lit("[]"),
        abstract_entities=pl.lit("[]"),
    )
    histories = _histories(site, 7_000_000 * scale, 0, 14).select(
        "user_id", history=pl.col("article_id").list.join(" ")
    )
    for part, lists, days in ("train", 1_880_000, (14, 20)), ("dev", 320_000, (20, 21)):
        (target := folder / f"MINDsimulated_{part}").mkdir(parents=True, exist_ok=True)
        news.write_csv(target / "news.tsv", include_header=False, separator="\t", quote_style="never")
        with (target / "behaviors.tsv").open("wb") as file:
            for chunk in _lists(site, lists * scale, 37, *days):
                keys = ["impression_id", "user_id", "timestamp"]
                shown = chunk.explode("article_id", "clicked").group_by(keys, maintain_order=True)
                shown.agg(shown=pl.format("{}-{}", "article_id", "clicked").str.join(" ")).join(
                    histories, "user_id", "left", maintain_order="left"
                ).select(*keys, "history", "shown").write_csv(
                    file, include_header=False, separator="\t", datetime_format="%-m/%-d/%Y %-I:%M:%S %p"
                )


def write_ebnerd(folder: Path, scale: float = 1) -> None:
    """At scale 1, ten times the EB-NeRD demo: 500,000 impressions, 16,000 readers, 150,000 stories."""
    site = Site(readers=round(16_000 * scale), stories=round(150_000 * scale), days=35)
    number = pl.element().str.slice(1).cast(pl.Int32)
    user_id = pl.col("user_id").str.slice(1).cast(pl.UInt32)
    folder.mkdir(parents=True, exist_ok=True)
    site.stories().select(
        pl.col("article_id").str.slice(1).cast(pl.Int32),
        "title",
        "url",
        subtitle="abstract",
        published_time="published_at",
        category=pl.col("section").rank("dense").cast(pl.Int16),
        category_str="section",
        subcategory=pl.concat_list(100 + pl.col("tags").str.split("|").list.first().rank("dense").cast(pl.Int16)),
        topics=pl.col("tags").str.split("|"),
    ).write_parquet(folder / "articles.parquet")
    for part, first_day in ("train", 21), ("validation", 28):
        (target := folder / part).mkdir(exist_ok=True)
        _histories(site, 2_600_000 * scale, first_day - 21, first_day).select(
            user_id,
            impression_time_fixed="timestamp",
            article_id_fixed=pl.col("article_id").list.eval(number),
            read_time_fixed=pl.col("is_liked").list.eval(15 + 100 * pl.element().cast(pl.Float32)),
            scroll_percentage_fixed=pl.col("is_liked").list.eval(50 + 50 * pl.element().cast(pl.Float32)),
        ).write_parquet(target / "history.parquet")
        clicked_places = pl.col("clicked").list.eval((pl.element() == 1).arg_true())
        behaviors = (
            chunk.select(
                pl.col("impression_id").cast(pl.UInt32),
                user_id,
                article_id=pl.lit(None, pl.Int32),
                impression_time="timestamp",
                read_time=pl.lit(20, pl.Float32),
                device_type=(1 + user_id % 3).cast(pl.Int8),
                article_ids_inview=pl.col("article_id").list.eval(number),
                article_ids_clicked=pl.col("article_id").list.gather(clicked_places).list.eval(number),
            )
            for chunk in _lists(site, 250_000 * scale, 12, first_day, first_day + 7)
        )
        sink(behaviors, target / "behaviors.parquet")


def write_events(folder: Path, scale: float = 1) -> None:
    """At scale 1, a month of a site with 500,000 readers and 50,000 stories: 10 million reads, and likes."""
    site = Site(readers=round(500_000 * scale), stories=round(50_000 * scale), days=30)
    folder.mkdir(parents=True, exist_ok=True)
    site.stories().write_parquet(folder / "stories.parquet")
    sink((site.events(*chunk) for chunk in _chunks(10_000_000 * scale, 0, site.days)), folder / "events.parquet")


def main(layout: Literal["mind", "ebnerd", "events"], folder: Path, scale: float = 1) -> None:
    """Write a simulated data set. `scale` multiplies its readers, stories and log."""
    {"mind": write_mind, "ebnerd": write_ebnerd, "events": write_events}[layout](folder, scale)


if __name__ == "__main__":
    typer.run(main)
