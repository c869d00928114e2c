"""A command that finds the file in use by a real second process, or by its own."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import newsrec
from newsrec import NewsrecError
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.rewrite import rewrite

CLI = Path(__file__).parents[2] / "cli.py"


def waiting_load(db, text="user_id,article_id,timestamp\nlate,s1,2024-01-02 10:00"):
    """A load in another process, which has begun to wait for the file."""
    (db.parent / "more.csv").write_text(text)
    job = subprocess.Popen(
        [sys.executable, CLI, "load", db.parent / "more.csv", "--db", db], stderr=subprocess.PIPE, text=True
    )
    assert f"(PID {os.getpid()}). Waiting up to 120 seconds" in job.stderr.readline()
    return job


def ended(job):
    job.communicate(timeout=60)
    return job.returncode


def readers(db):
    return newsrec.sql("select user_id from events", db=db)["user_id"].to_list()


def test_a_load_waits_for_a_report_to_end(db):
    with open_warehouse(db, "read"):
        job = waiting_load(db)
    assert (ended(job), readers(db)) == (0, ["late"])


def test_a_waiting_load_is_not_lost_when_the_file_is_written_anew(db):
    with open_warehouse(db) as warehouse:
        job = waiting_load(db)
        rewrite(warehouse, db, {})
    assert (ended(job), readers(db)) == (0, ["late"])


def test_a_waiting_load_is_not_lost_when_the_first_load_fails(tmp_path):
    db = tmp_path / "new.duckdb"
    with pytest.raises(ZeroDivisionError), open_warehouse(db, "create"):
        job = waiting_load(db)
        raise ZeroDivisionError
    assert (ended(job), readers(db)) == (0, ["late"])


def test_the_wait_ends_with_who_has_the_file(db, cli, monkeypatch):
    monkeypatch.setenv("NEWSREC_WAIT", "0.3")
    with duckdb.connect(db):
        result = cli("views", "refresh")
    assert result.returncode == 2
    assert f"(PID {os.getpid()}). Close that or wait" in result.stderr
    monkeypatch.setenv("NEWSREC_WAIT", "soon")
    with pytest.raises(NewsrecError, match="NEWSREC_WAIT must be a number"):
        newsrec.views_refresh(db=db)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_notebooks_own_connection_is_named_at_once(db, read_only):
    with duckdb.connect(db, read_only=read_only), pytest.raises(NewsrecError, match=r"same Python.*con\.close\(\)"):
        newsrec.views_refresh(db=db)
