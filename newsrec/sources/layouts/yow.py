"""The YOW user study: a row for each visit, with the reader's answers and what the browser measured."""

import polars as pl

from newsrec.sources.fields import ANSWERS
from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, present, require
from newsrec.sources.values import texts

_COLUMNS = {
    "user_id": "user_id",
    "article_id": "DOC_ID",
    "timestamp": "serverTimeVisit",  # TimeVisit is the reader's own clock, and often wrong
    "rating": "user_like",
    "source": "RSS_ID",
    "classes": "classes",
    **{answer: answer for answer in ANSWERS},
    "page_ms": "TimeOnPage",
    "mouse_ms": "TimeOnMouse",
}
_NO_ANSWER = r"^[-−]1([.,]0+)?$"
_MEASURES = [
    *("EventOnScroll", "ClickOnWindow", "TimeOnHScroll", "TimeOnVScroll"),
    *(f"{unit}{key}" for unit in ("NumOf", "MSecFor") for key in ("PageUp", "PageDown", "UpArrow", "DownArrow")),
]


def plan(table: Table, options: Options) -> Plan | None:
    if len(present(table, ["user_like", "serverTimeVisit", "RSS_ID", "TimeOnMouse"])) < 2:
        return None
    columns = require(table, "YOW", _COLUMNS | options.map)

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        return batch.with_columns(
            _given(batch[name]) for field, name in columns.items() if field in ("rating", *ANSWERS)
        )

    bundles = {
        "implicit_feedback": present(table, [*_MEASURES, *options.implicit]),
        "explicit_feedback": present(table, options.explicit),
    }
    return Plan("yow", "ratings", table, columns, bundles, prepare=prepare)


def _given(answers: pl.Series) -> pl.Series:
    """Without the -1 that stands for no answer."""
    return (
        answers.set(answers == -1, None) if answers.dtype.is_numeric() else texts(answers).str.replace(_NO_ANSWER, "")
    )
