"""Handing batches to Dask workers, which run the same SQL on DuckDB and the same models.

The working file is locked by the run, so workers read a snapshot written beside it: the raw rows, the views, and
as tables whatever no batch changes. Dask does the scheduling, and repeats the batches of a worker that dies.
"""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.evaluation.batches import Runner, T_co, Work, batches
from newsrec.progress import log, step
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import connect
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.snapshot import snapshot

CONNECT_SECONDS, WORKER_SECONDS = 5, 60


@contextmanager
def runner_at(address: str | None) -> Iterator[Runner]:
    """The cluster whose Dask scheduler is at `address`, or this process if there is none."""
    if address is None:
        yield Runner()
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise NewsrecError("--cluster needs Dask: install newsrec with its `cluster` extra.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NewsrecError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address that it "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise NewsrecError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from error
        yield Cluster(client)


class Cluster(Runner):
    def __init__(self, client: Any) -> None:
        self._client = client

    @contextmanager
    def head_start(self, scope: Scope, views: Iterable[str], lists: pl.DataFrame) -> Iterator[None]:
        yield  # batches are the workers' job

    def run(self, scope: Scope, work: Work[T_co], lists: pl.DataFrame) -> Iterator[T_co]:
        from distributed import KilledWorker

        slots = sum(self._client.nthreads().values())
        parts = batches(lists, at_least=2 * slots)
        with snapshot(scope, work.views) as path:
            log.info("Handing %d batches to the cluster ...", len(parts))
            # As a task's result, the work goes to each worker once, and can be made again if its holder dies.
            shared = self._client.submit(_same, work, pure=False)
            futures = (self._client.submit(_on_worker, path, shared, part, pure=False) for part in parts)
            waiting = deque(islice(futures, 2 * slots))
            for number in range(1, len(parts) + 1):
                with step("Waiting for the cluster", f"batch {number} of {len(parts)}"):
                    try:
                        results = waiting.popleft().result()
                    except KilledWorker as error:
                        raise NewsrecError(
                            f"Workers keep dying on one batch; try a smaller --memory. {error}"
                        ) from error
                waiting.extend(islice(futures, 1))
                yield from results


def _same(work: Work[T_co]) -> Work[T_co]:
    return work


def _on_worker(path: Path, work: Work[T_co], batch: pl.DataFrame) -> list[T_co]:
    if not path.exists():
        raise NewsrecError(f"A worker cannot see {path}. Keep the database on storage that all workers mount there.")
    spill = Path(tempfile.gettempdir()) / f"newsrec-{os.getpid()}"
    with connect(path, read_only=True, spill=spill) as con, Scope(Connection(con)) as scope:
        return list(work(scope, batch))
