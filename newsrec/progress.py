"""Progress and notes. Both go to the `newsrec` logger, which the command line prints on stderr."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("newsrec")

_timings: ContextVar[dict[str, float] | None] = ContextVar("timings", default=None)


@contextmanager
def step(label: str, detail: str = "") -> Iterator[None]:
    """Announce a piece of work, and add its seconds to the timings of the run under way."""
    log.info("%s%s ...", label, f" ({detail})" if detail else "")
    started = time.perf_counter()
    yield
    if (timings := _timings.get()) is not None:
        timings[label] = timings.get(label, 0) + time.perf_counter() - started


@contextmanager
def timed_steps() -> Iterator[dict[str, float]]:
    """Collect the seconds of every `step` taken inside the block, by label."""
    timings: dict[str, float] = {}
    token = _timings.set(timings)
    try:
        yield timings
    finally:
        _timings.reset(token)
