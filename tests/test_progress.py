import logging
import threading

import pytest

from newsrec import progress


@pytest.fixture(autouse=True)
def _listen(caplog):
    caplog.set_level(logging.INFO, "newsrec")


def test_quick_minor_steps_are_timed_but_not_announced(caplog, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 3600)
    with progress.timed_steps() as timings, progress.step("Comparing"):
        for name in "ab":
            with progress.step(name, is_minor=True):
                pass
    assert caplog.messages == ["Comparing ..."]
    assert set(timings) == {"Comparing", "a", "b"}


def test_a_minor_step_that_keeps_the_user_waiting_is_announced(caplog, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0.05)
    with progress.step("Comparing"), progress.step("Model a", "fitting", is_minor=True):
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.join(10)
    assert caplog.messages == ["Comparing ...", "Model a (fitting) ..."]


def test_quiet_work_shows_only_its_label_and_warnings(caplog):
    with progress.quiet("Trying"), progress.step("Inside"):
        progress.log.warning("Mind this")
    progress.log.info("After")
    assert caplog.messages == ["Trying ...", "Mind this", "After"]
