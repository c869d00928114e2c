"""Accuracy and time of lists remade through the day, on real page views."""

import json
from pathlib import Path

import polars as pl

from benchmarks.timing import header, newsrec, row, timed

TESTS = (("topn", "1d"), ("topn", "1h"), ("next", "15m"))


def run(data: Path, ebnerd: Path | None, scratch: Path) -> None:
    """`seconds` is that of `compare --models auto`."""
    header("data", "lists", "most read", "transitions", "auto", "caught: most read", "caught: auto", "seconds")
    sites = [("Deskdrop", _deskdrop(data / "deskdrop"), "2016-12-01")]
    sites += [("EB-NeRD", _ebnerd(ebnerd), "2023-05-22")] if ebnerd else []
    for name, tables, cut in sites:
        (folder := scratch / name).mkdir()
        for file, table in zip(("views.csv", "stories.csv"), tables, strict=True):
            table.unique().sort(pl.all()).write_csv(folder / file)
        db = ("--db", scratch / f"{name}.duckdb")
        timed(newsrec("load", folder, *db))
        for task, every in TESTS:
            command = ("compare", "--task", task, "--every", every, "--test-from", cut, "--format", "json", *db)
            auto, rules = (timed(newsrec(*command, "--models", models)) for models in ("auto", "most_read,transitions"))
            found = {(m["model"], m["metric"]): m["value"] for each in (auto, rules) for m in json.loads(each.output)}
            scores = [found[model, "ndcg@10"] for model in ("most_read", "transitions", "auto")]
            scores += [found[model, "caught@10"] for model in ("most_read", "auto")]
            row(name, f"{task} every {every}", *(f"{score:.3f}" for score in scores), auto.seconds)


def _deskdrop(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    log, titles = pl.read_csv(folder / "users_interactions.csv.gz"), pl.read_csv(folder / "article_titles.csv")
    names = {"personId": "user_id", "contentId": "article_id"}
    views = log.select(pl.from_epoch("timestamp"), *names).rename(names)
    return views, titles.select("title", article_id="contentId")


def _ebnerd(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Its dated histories, as a log of page views."""
    names = {"impression_time_fixed": "timestamp", "article_id_fixed": "article_id"}
    views = pl.read_parquet(folder / "*" / "history.parquet").select(*names, "user_id").explode(*names).rename(names)
    stories = pl.read_parquet(folder / "articles.parquet")
    return views, stories.select("article_id", "title", abstract="subtitle", section="category")
