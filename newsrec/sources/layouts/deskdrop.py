"""CI&T Deskdrop: `users_interactions.csv` and `shared_articles.csv`."""

import polars as pl

from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, Rows, has_columns, require

_EVENT = {"article_id": "contentId", "timestamp": "timestamp", "event_type": "eventType"}


def plan(table: Table, options: Options) -> Plan | None:
    if has_columns(table, "contentId", "eventType", "authorPersonId"):
        columns = require(table, "Deskdrop", _EVENT | {"url": "url", "title": "title", "body": "text"})
        return Plan("deskdrop", "stories", table, columns, finish=_stories)
    if has_columns(table, "contentId", "eventType", "personId", "sessionId", "userRegion"):
        wanted = _EVENT | {"user_id": "personId"} | find_all(table.columns, {"user_agent": "userAgent"})
        return Plan("deskdrop", "events", table, require(table, "Deskdrop", wanted | options.map))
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
