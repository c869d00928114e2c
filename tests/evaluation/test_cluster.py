"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sites import load_site

import newsrec
from newsrec import NewsrecError
from newsrec.simulation import Site

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return load_site(tmp_path_factory.mktemp("site") / "site.duckdb")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers' processes by name."""
    folder = tmp_path_factory.mktemp("dask")
    env = os.environ | {"PYTHONPATH": str(Path(newsrec.__file__).parent.parent)}
    shared = ["--host", "127.0.0.1", "--scheduler-file", "scheduler.json", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def start(*args):
        command = [sys.executable, "-m", "dask", *args, *shared]
        return subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port", "0")
    workers = {name: start("worker", "--name", name, "--nthreads", "1", "--no-nanny") for name in ("one", "two")}
    try:
        with distributed.Client(scheduler_file=folder / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text())["address"], workers
    finally:
        for process in [*workers.values(), scheduler]:
            process.kill()
            process.wait()


def stored(db, run):
    tables = ("predictions", "metrics")
    return [
        newsrec.sql(f"select * exclude (run_id) from {t} where run_id = {run.run_id} order by all", db=db)
        for t in tables
    ]


def assert_same_runs(db, one, other):
    for ours, theirs in zip(stored(db, one), stored(db, other), strict=True):
        assert_frame_equal(ours, theirs)


def test_compare_gives_the_single_machine_result(site, cluster):
    options = {"db": site, "models": "naive_bayes,auto"}
    assert_same_runs(site, newsrec.compare("topn", cluster=cluster[0], **options), newsrec.compare("topn", **options))
    assert not Path(f"{site}.tmp").exists()


def test_read_next_lists_are_tested_and_made_as_on_one_machine(db, cluster):
    site = Site(30, 120, 5)
    newsrec.load([site.stories(), site.visits(400)], db=db, simulated=True)
    options = {"db": db, "models": "transitions", "every": "1h", "replay": "frozen", "max_per_section": 3}
    assert_same_runs(db, newsrec.compare("next", cluster=cluster[0], **options), newsrec.compare("next", **options))
    assert_frame_equal(newsrec.related(db=db, all=True, cluster=cluster[0]), newsrec.related(db=db, all=True))


def test_recommend_and_predict_give_the_single_machine_result(site, cluster):
    options = {"db": site, "all": True, "k": 3, "max_per_section": 1}
    assert_frame_equal(newsrec.recommend(cluster=cluster[0], **options), newsrec.recommend(**options))
    later = Site(60, 150, 10).impressions(30, 6, range(216, 240)).drop("clicked")
    later = later.with_columns(pl.col("timestamp").dt.offset_by("1d"))
    assert_frame_equal(newsrec.predict(later, db=site, cluster=cluster[0]), newsrec.predict(later, db=site))


def test_a_worker_killed_partway_changes_nothing(site, cluster, monkeypatch):
    address, workers = cluster
    result, killed = distributed.Future.result, []

    def kill_a_busy_worker_first(future):
        while not killed and not future.done():
            names = future.client.run(lambda dask_worker: dask_worker.name * bool(dask_worker.state.executing))
            if busy := next(filter(None, names.values()), None):
                workers[busy].kill()
                killed.append(busy)
            time.sleep(0.01)
        return result(future)

    options = {"db": site, "models": "most_read,auto"}
    monkeypatch.setattr(distributed.Future, "result", kill_a_busy_worker_first)
    assert_same_runs(site, newsrec.compare("click", cluster=address, **options), newsrec.compare("click", **options))
    assert killed


def test_an_address_where_nothing_listens_gets_a_clear_error(site, monkeypatch):
    monkeypatch.setattr("newsrec.evaluation.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(NewsrecError, match=r"No Dask scheduler answers at tcp://127\.0\.0\.1"):
            newsrec.compare(db=site, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
