"""The chart of reads caught against the interval, and what the first screen makes of it."""

import json
import re

import pytest

import newsrec
from newsrec.warehouse.file import open_warehouse

LEAD = "Remaking lists often is worth more than the model"


def report(db, monkeypatch, *runs):
    """Each run is its interval, its cut, and the reads that most-read and auto caught, give or take 0.02."""
    monkeypatch.setattr("newsrec.reporting.outline._runs", lambda runs: [])
    with open_warehouse(db) as warehouse:
        for run_id, (every, cut, *caught) in enumerate(runs, start=1):
            settings = json.dumps({"every": every, "test_from": cut, "replay": "live"})
            run = "insert into runs values ($1, 'compare topn', now(), 1, $2, 0, '', '{}', '{}', '{}', [])"
            warehouse.execute(run, run_id, settings)
            for model, value in zip(("most_read", "auto"), caught, strict=True):
                row = "$1, 'topn', $2, 'all', 'all', 'caught@10', $3, $3 - 0.02, $3 + 0.02, 1000"
                warehouse.execute(f"insert into metrics values ({row})", run_id, model, value)
    written = newsrec.report(db.with_name("report.html"), db=db)
    return written, written.path.read_text(encoding="utf-8")


@pytest.mark.parametrize(("hourly", "is_said"), [(0.48, True), (0.11, False)])
def test_the_first_screen_says_so_only_when_refreshing_clearly_beats_the_model(db, monkeypatch, hourly, is_said):
    written, page = report(db, monkeypatch, ("1d", "x", 0.07, 0.08), ("6h", "x", 0.1, 0.2), ("1h", "x", hourly, 0.51))
    assert "Auto, remade every hour, catches 51 of 100 reads. Auto, remade every day, catches 8.0" in page
    assert (LEAD in str(written), LEAD in page.partition("<nav")[0]) == (is_said, is_said)
    assert re.findall(r">(Every [\w ]+)</text>", page) == ["Every day", "Every 6 hours", "Every hour"]


def test_runs_of_another_period_are_not_set_side_by_side(db, monkeypatch):
    _, page = report(db, monkeypatch, ("1d", "x", 0.07, 0.08), ("1h", "y", 0.48, 0.51))
    assert "How often should lists be remade?" not in page
