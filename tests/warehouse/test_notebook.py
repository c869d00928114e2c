import polars as pl
from selectolax.lexbor import LexborHTMLParser

import newsrec
from newsrec.warehouse.notebook import MOST_ROWS, as_html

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
