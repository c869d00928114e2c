import logging

import polars as pl
import pytest

import newsrec
from newsrec.simulation import Site

SITE = Site(readers=20, stories=100, days=8)


def kinds(db):
    return newsrec.sql("select kind from runs order by run_id", db=db)["kind"].to_list()


def test_run_goes_from_files_to_verdicts(cli, db, tmp_path):
    SITE.ratings(300).rename({"user_id": "who"}).write_csv(tmp_path / "ratings.csv")
    options = ["--map", "user_id=who", "--models", "mean,linear,most_read,newest", "--test-from", "2024-03-10"]
    done = cli("run", "ratings.csv", "-o", "out.html", *options)
    assert done.returncode == 0, done.stderr
    assert kinds(db) == ["compare rating", "compare topn", "compare next", *["compare topn"] * 2, "study ratings"]
    assert done.stdout.count("Tested on") == 4
    assert done.stdout.endswith("Report: out.html\n")
    assert "study reads" in done.stderr
    text = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "before 2024-03-10 00:00 UTC" in text
    assert "Simulated data." not in text


def test_a_task_with_too_little_data_is_skipped_with_a_note(db, tmp_path, caplog):
    caplog.set_level(logging.INFO, "newsrec")
    one_day = Site(days=1).ratings(100).drop("classes")
    written = newsrec.run(one_day, tmp_path / "report.html", db=db, models="mean,linear,most_read")
    assert [verdict.task for verdict in written.verdicts] == ["rating"]
    assert "`compare --task topn` was skipped. Too little data" in caplog.text
    assert "`study ratings` was skipped" in caplog.text
    assert "<code>compare --task topn</code> was skipped. Too little" in written.path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "models", "message"),
    [
        (Site(days=1).events(30), None, "Too little data for topn"),
        (SITE.stories(), None, "nothing to learn from"),
        (SITE.events(30), "mean", r"None of these models .* \(topn, next\)"),
    ],
)
def test_with_nothing_to_compare_there_is_a_message_and_no_report(db, tmp_path, rows, models, message):
    with pytest.raises(newsrec.NewsrecError, match=message):
        newsrec.run(rows, tmp_path / "report.html", db=db, models=models)
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("report.html", {"models": "autoo"}, "Did you mean 'auto'"),
        ("report.html", {"replay": "frosen"}, "Did you mean 'frozen'"),
        ("report.html", {"test_from": "last week"}, "must be a time"),
        ("report.csv", {}, "ends in .html"),
    ],
)
def test_a_slip_is_refused_before_anything_is_loaded(tmp_path, output, options, message):
    with pytest.raises(newsrec.NewsrecError, match=message):
        newsrec.run(pl.DataFrame(), tmp_path / output, db=tmp_path / "new.duckdb", **options)
    assert list(tmp_path.iterdir()) == []
