"""The cron job of docs/serving.md, over a simulated day, while other commands want the same file."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import polars as pl
from polars.testing import assert_frame_equal

import newsrec
from newsrec.simulation import Site

SITE, START = Site(readers=30, stories=160, days=6), datetime(2024, 3, 8, 9)


def test_refreshes_beside_other_jobs_end_as_one_load_would(db, cli, tmp_path):
    stories, visits = SITE.stories(), SITE.visits(500)
    at_once, ends = shutil.copy(db, tmp_path / "at-once.duckdb"), [START + timedelta(hours=4 * n) for n in range(7)]

    def export(since, until):
        return [
            rows.filter(pl.col(time).is_between(since, until, "left"))
            for rows, time in ((stories, "published_at"), (visits, "timestamp"))
        ]

    newsrec.load(export(datetime.min, START), db=db, simulated=True)
    newsrec.compare("next", db=db, models="most_read,newest")
    with ThreadPoolExecutor(2) as pool:
        others = [pool.submit(cli, *job, "--db", db) for job in (["report"], ["related", "--all", "-o", "box.json"])]
        for end in ends[1:]:
            newsrec.load(export(end - timedelta(hours=5), end), db=db, simulated=True)  # exports overlap
            boxes = newsrec.related(db=db, all=True, k=3)
            last = visits.filter(pl.col("timestamp") < end)["timestamp"].max()
            assert newsrec.sql("select distinct data_until from related_stories", db=db).item() == last
    assert [(job.result().returncode, "Traceback" in job.result().stderr) for job in others] == [(0, False)] * 2
    assert (tmp_path / "report.html").exists() and (tmp_path / "box.json").exists()
    assert newsrec.sql("select count(*) from stored_models", db=db).item() == 2  # one for each day

    newsrec.load(export(datetime.min, ends[-1]), db=at_once, simulated=True)
    assert_frame_equal(newsrec.related(db=at_once, all=True, k=3), boxes)
