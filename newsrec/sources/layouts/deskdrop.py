"""CI&T Deskdrop: `users_interactions.csv` and `shared_articles.csv`."""

import polars as pl

from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, Rows, has_columns, present, require
from newsrec.sources.values import texts

_EVENT = {"article_id": "contentId", "timestamp": "timestamp", "event_type": "eventType"}


def plan(table: Table, options: Options) -> Plan | None:
    if has_columns(table, "contentId", "eventType", "authorPersonId"):
        columns = require(table, "Deskdrop", _EVENT | {"url": "url", "title": "title", "body": "text"})
        extra = present(table, ["lang", "contentType"])
        return Plan("deskdrop", "stories", table, columns, {"extra": extra}, finish=_stories)
    if has_columns(table, "contentId", "eventType", "personId", "sessionId", "userRegion"):
        columns = require(table, "Deskdrop", _EVENT | {"user_id": "personId"} | options.map)

        def prepare(batch: pl.DataFrame) -> pl.DataFrame:
            return batch.with_columns(is_strong=texts(batch[columns["event_type"]]) != "VIEW")

        return Plan("deskdrop", "events", table, columns, ready=("is_strong",), prepare=prepare)
    return None


def _stories(rows: pl.DataFrame) -> Rows:
    """A story has a row for its sharing, and perhaps one for its removal. The later row speaks for both."""
    is_removal, time = pl.col("event_type") == "CONTENT REMOVED", pl.col("timestamp")
    stories = rows.with_columns(
        published_at=time.filter(~is_removal).min().over("article_id"),
        withdrawn_at=pl.when(is_removal).then(time),
        updated_at=time,
        source=pl.col("url").str.extract(r"//(?:www\.)?([^/:?#]+)"),
    )
    return {"stories": stories.drop("timestamp", "event_type")}
