from pathlib import Path

import polars as pl
from selectolax.lexbor import LexborHTMLParser

import newsrec
from newsrec.reporting.document import Report
from newsrec.warehouse.notebook import MOST_ROWS, as_html
from newsrec.warehouse.runs import Run

MARKUP = "<img src=x onerror=alert(1)>"


def shown(html):
    page = LexborHTMLParser(html)
    assert not page.css("img")
    return page.text(separator="|")


def test_a_load_shows_its_counts_columns_and_notes_as_text(db):
    loaded = newsrec.load(pl.DataFrame({"user_id": [MARKUP], "article_id": ["1"], MARKUP: ["x"]}), db=db)
    text = shown(loaded._repr_html_())
    assert "Events in 1 file(s): 1 new" in text and f"|user_id|{MARKUP}|" in text and f"interpreted: {MARKUP}" in text


def test_a_long_table_is_cut_and_says_so():
    text = shown(as_html(MARKUP, pl.DataFrame({MARKUP: [1234.5] * (MOST_ROWS + 2)}), pl.DataFrame()))
    assert text.count("1,234.5000") == MOST_ROWS and text.endswith("And 2 more rows.")


def test_runs_and_reports_show_their_text_as_text():
    metrics = {"task": "topn", "model": MARKUP, "feature_set": "all", "metric": ["ndcg@10", "mrr"], "value": 0.25}
    run = Run(3, "compare topn", pl.DataFrame(metrics | {"low": 0.2, "high": 0.3, "n": 1200}), [MARKUP])
    assert f"|{MARKUP}|all|0.2500|0.2000|0.3000|1,200|0.2500|{MARKUP}" in shown(run._repr_html_())
    text = shown(Report(Path(MARKUP), [], is_simulated=True)._repr_html_())
    assert "SIMULATED DATA" in text and f"Report: {MARKUP}" in text
