"""The report's chapter "Your audience" says what was planted, and no more."""

import html
import re

import polars as pl
import pytest
from planted import clicking, fill, lingering, narrowing, returning, surging

import newsrec
from newsrec.reporting.sections import loyalty
from newsrec.warehouse.file import open_warehouse

MARKUP = "<img src=x onerror=alert(1)>"


def chapter(db, tables, change="", by="null"):
    with open_warehouse(db) as warehouse:
        fill(warehouse, tables).execute(f"""
            insert into runs values (1, 'study ratings', now(), 1, {{'by': {by}}}, 0, '', '{{}}', '{{}}', '{{}}', []);
            {change}
        """)
    page = newsrec.report(db.with_name("report.html"), db=db).path.read_text(encoding="utf-8")
    [found] = re.findall(r'<article id="audience">.*?</article>', page, re.DOTALL)
    assert "<img" not in found
    return " ".join(html.unescape(re.sub(r"<details.*?</details>|<[^>]*>", " ", found, flags=re.DOTALL)).split())


@pytest.fixture(autouse=True)
def _no_other_chapter(monkeypatch):
    monkeypatch.setattr("newsrec.reporting.outline._runs", lambda runs: [])
    monkeypatch.setattr("newsrec.reporting.sections.reproduce.build", lambda *_: None)


@pytest.mark.parametrize(
    ("logs", "size", "finding"),
    [
        (returning, 0.2, f"After reading section {MARKUP}culture, people came back on 3."),
        (returning, 0, "No section, class or author clearly goes with coming back"),
        (surging, 6, f"1 story was clearly rising at the end of the logs.* 1 hour,.* {MARKUP}40 "),
        (clicking, 3, f"No story was clearly rising.* 1 story deserves more showing.* {MARKUP}25 "),
        (lingering, 1.5, rf"for 9\d seconds in section {MARKUP}culture"),
        (lingering, 1, "No section clearly holds its readers longer"),
        (narrowing, 0.4, "By each reader's variety, what is read is narrowing"),
    ],
)
def test_findings(db, logs, size, finding):
    marked = f"update raw_articles set title = '{MARKUP}' || article_id, section = '{MARKUP}' || section"
    assert re.search(finding.replace(MARKUP, re.escape(MARKUP)), chapter(db, logs(size), marked))


def test_a_readers_column_is_shown_only_if_a_run_names_it_and_its_value_is_common(db):
    readers = """
        insert into raw_readers (row_id, source_id, line, user_id, extra)
        select range, 1, 1, range, map {'plan': if(range < 2, 'rare', 'gold'), 'faith': 'hush'} from range(200)
    """
    text = chapter(db, narrowing(0), readers, by="['readers.plan']")
    assert re.search(r"by plan Value Readers Loyal New Reads each gold 1\d\d 100%", text)
    assert not re.search("rare|hush", db.with_name("report.html").read_text(encoding="utf-8").partition("<main>")[2])


def test_large_logs_are_sampled_by_reader_and_scaled_up(db, monkeypatch):
    monkeypatch.setattr("newsrec.reporting.audience.MOST_ROWS", 10_000)
    monkeypatch.setattr("newsrec.reporting.audience.SAMPLE_ROWS", 5_000)
    tables = returning(0)
    text = chapter(db, tables)
    last_week = tables["raw_events"].filter(pl.col("occurred_at").dt.day().is_between(23, 29))
    assert f"{loyalty.TITLE} The logs are large, so this chapter rests on one reader in 3" in text
    assert int(re.search(r"about (\d+) readers", text)[1]) == pytest.approx(last_week.height / 7, rel=0.15)
