"""Results as a notebook shows them. All text is escaped, since much of it comes from the user's data."""

from html import escape

import polars as pl

from newsrec.progress import printable

MOST_ROWS = 50


def as_html(heading: str, *parts: str | pl.DataFrame) -> str:
    """A heading, then a paragraph for each text and a table for each frame. Empty ones are left out."""
    shown = (_tag("p", part) if isinstance(part, str) else _table(part) for part in parts if len(part))
    # The classes keep MathJax from taking what stands between two dollar signs for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_tag("h4", heading)}{"".join(shown)}</div>'


def _table(frame: pl.DataFrame) -> str:
    head = "".join(_tag("th", name) for name in frame.columns)
    rows = ("".join(_tag("td", _cell(value)) for value in row) for row in frame.head(MOST_ROWS).iter_rows())
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    rest = _tag("p", f"And {len(frame) - MOST_ROWS:,} more rows.") if len(frame) > MOST_ROWS else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.4f}"
    return "" if value is None else f"{value:,}" if type(value) is int else str(value)


def _tag(name: str, text: str) -> str:
    lines = escape(printable(text)).replace("\n", "<br>")
    return f"<{name}>{lines}</{name}>"
