"""The YOW user study: a row for each visit, with the reader's answers and what the browser measured."""

import polars as pl

from newsrec.sources.fields import ANSWERS, find
from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, require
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
_MEASURES = [
    *("EventOnScroll", "ClickOnWindow", "TimeOnHScroll", "TimeOnVScroll"),
    *(f"{unit}{key}" for unit in ("NumOf", "MSecFor") for key in ("PageUp", "PageDown", "UpArrow", "DownArrow")),
]


def plan(table: Table, options: Options) -> Plan | None:
    if sum(bool(find(table.columns, [name])) for name in ("user_like", "serverTimeVisit", "RSS_ID", "TimeOnMouse")) < 2:
        return None
    columns = require(table, "YOW", _COLUMNS | options.map)

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        answers = (texts(batch[columns[field]]) for field in ("rating", *ANSWERS))
        classes = texts(batch[columns["classes"]]).str.split("|")
        return batch.with_columns(*(answer.str.replace(r"^[-−]1([.,]0+)?$", "") for answer in answers), classes)

    measures = [column for name in [*_MEASURES, *options.implicit] if (column := find(table.columns, [name]))]
    answers = [column for name in options.explicit if (column := find(table.columns, [name]))]
    bundles = {"implicit_feedback": measures, "explicit_feedback": answers}
    return Plan("yow", "ratings", table, columns, bundles, prepare=prepare)
