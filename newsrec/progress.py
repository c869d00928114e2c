"""Progress and notes. Both go to the `newsrec` logger, which the command line prints on stderr."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Timer

log = logging.getLogger("newsrec")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

PATIENCE = 3.0  # seconds of silence after which even a minor step is announced

_announced_at = float("-inf")
_timings: ContextVar[dict[str, float] | None] = ContextVar("timings", default=None)


def printable(text: str) -> str:
    """`text` with the characters that could steer a terminal spelled out. Tabs and line ends stay."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _make_printable(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), None
    return True


log.addFilter(_make_printable)  # notes quote loaded text


@contextmanager
def step(label: str, detail: str = "", *, is_minor: bool = False) -> Iterator[None]:
    """Announce a piece of work, and add its seconds to the timings of the run under way.

    A minor step, one of many such as a file or a model, is announced only if no other has been for a while.
    """
    text, started = f"{label} ({detail})" if detail else label, time.perf_counter()
    wait = _announced_at + PATIENCE - started if is_minor else 0
    timer = Timer(wait, _announce, [text])
    if wait > 0:
        timer.start()
    else:
        _announce(text)
    try:
        yield
    finally:
        timer.cancel()
    if (timings := _timings.get()) is not None:
        timings[label] = timings.get(label, 0) + time.perf_counter() - started


def _announce(text: str) -> None:
    global _announced_at
    _announced_at = time.perf_counter()
    log.info("%s ...", text)


@contextmanager
def quiet(label: str) -> Iterator[None]:
    """Announce a short piece of work, and hold back its own steps and notes. Warnings still show."""
    _announce(label)
    level = log.level
    log.setLevel(max(level, logging.WARNING))
    try:
        yield
    finally:
        log.setLevel(level)


@contextmanager
def timed_steps() -> Iterator[dict[str, float]]:
    """Collect the seconds of every `step` taken inside the block, by label."""
    timings: dict[str, float] = {}
    token = _timings.set(timings)
    try:
        yield timings
    finally:
        _timings.reset(token)
