"""How many threads and how much memory newsrec may use."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from newsrec.errors import NewsrecError

SMALLEST_MEMORY = 10**9
_UNITS = {"m": 10**6, "g": 10**9, "t": 10**12}

T = TypeVar("T")

# The idle threads of scikit-learn and NumPy spin for long by default, on cores that DuckDB or another program needs.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
os.environ.setdefault("GOMP_SPINCOUNT", "2000")


@dataclass
class Limits:
    threads: int = os.cpu_count() or 1
    memory: int = 6 * 10**9
    is_memory_set: bool = False

    @contextmanager
    def by_default(self, memory: int) -> Iterator[None]:
        """Keep to this much inside the block, unless the user has set a limit."""
        before = self.memory
        self.memory = before if self.is_memory_set else min(memory, before)
        try:
            yield
        finally:
            self.memory = before

    @property
    def duckdb_memory(self) -> int:
        """DuckDB spills to disk past this share. The rest is for one batch's frames and the models."""
        return self.memory // 2

    @property
    def part_rows(self) -> int:
        """The most log rows that are aggregated at once."""
        return self.memory // 600

    @property
    def batch_rows(self) -> int:
        """The most examples whose features are held at once."""
        return self.memory // 6_000


limits = Limits()


def one_blas_thread() -> AbstractContextManager[object]:
    """For work on small matrices, where more threads only spin. On a busy machine they take three times as long."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def one_ahead(items: Iterable[T]) -> Iterator[T]:
    """The items, each made on another thread while the one before it is used."""
    if limits.threads == 1:
        yield from items
        return
    source = iter(items)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(source, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(source, 1))
            yield made.pop()


def set_limits(*, threads: int | None = None, memory: str | None = None) -> None:
    """Bound the threads and memory (such as `"4GB"`) of DuckDB, Polars and scikit-learn.

    Polars fixes its thread pool on first use, so call this before any other work.
    """
    if memory is not None:
        size = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([mgt])i?b?\s*", memory.lower())
        if not size or float(size[1]) * _UNITS[size[2]] < SMALLEST_MEMORY:
            raise NewsrecError(f"Memory must be a size of at least 1GB, such as 4GB; got '{memory}'.")
        limits.memory, limits.is_memory_set = int(float(size[1]) * _UNITS[size[2]]), True
    if threads is not None:
        if threads < 1:
            raise NewsrecError(f"Threads must be 1 or more; got {threads}.")
        limits.threads = threads
        for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ[name] = str(threads)
        if "numpy" in sys.modules:
            from threadpoolctl import threadpool_limits

            threadpool_limits(threads)
