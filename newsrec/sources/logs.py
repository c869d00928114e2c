"""The three logs, described so that one piece of SQL serves them all."""

from dataclasses import dataclass, replace

from newsrec.sources.fields import ANSWERS, Kind
from newsrec.warehouse.connection import Connection

TABLES: dict[Kind, str] = {
    "stories": "articles",
    "readers": "readers",
    "ratings": "ratings",
    "events": "events",
    "impressions": "impressions",
    "histories": "histories",
}


@dataclass(frozen=True)
class Log:
    """The expressions are SQL on a row of the log."""

    table: str
    time_column: str
    time: str  # the row's own time
    subject: str  # what else, besides its reader, time and story, makes a row the one that it is
    record: str  # what else, besides its reader and time, makes rows one rating, event or list
    values: tuple[str, ...]  # the columns that a later copy of a row may change, and keeps where it has none
    maps: tuple[str, ...] = ("extra",)
    is_read: str = "true"
    last_time: str = "row_at"

    def in_table(self, table: str) -> "Log":
        return replace(self, table=table)

    @property
    def rows(self) -> str:
        return f"""
            select *, {self.time} as row_at, {self.subject} as subject, {self.is_read} as can_count,
                {self.last_time} as last_at
            from {self.table}
        """

    def show(self, db: Connection) -> None:
        """Make this the log that the statements in sql/load read, as `load_rows`."""
        db.execute(f"create or replace temp view load_rows as {self.rows}")


_SHARED = ("url", "cookie_id")
LOGS: dict[Kind, Log] = {
    "ratings": Log(
        "raw_ratings",
        time_column="rated_at",
        time="rated_at",
        subject="0",
        record="row_id",
        values=(*_SHARED, "rating", "source", "classes", *ANSWERS, "page_ms", "mouse_ms", "read_seconds"),
        maps=("extra", "explicit_feedback", "implicit_feedback"),
    ),
    "events": Log(
        "raw_events",
        time_column="occurred_at",
        time="occurred_at",
        # A read is a read, whatever an export calls it.
        subject="hash(is_read, case when is_strong or not is_read then lower(event_type) end, "
        "case when not is_read then placement end)",
        record="row_id",
        values=(*_SHARED, "event_type", "logged_seconds", "read_seconds", "placement"),
        is_read="is_read",
    ),
    "impressions": Log(
        "raw_impressions",
        time_column="shown_at",
        time="coalesce(logged_at, shown_at)",
        subject="hash(impression_id, placement, position, case when shown_at is null then part end)",
        record="hash(impression_id, placement, part)",
        values=(*_SHARED, "logged_click", "clicked_at", "device", "page_article_id", "on_page", "history_id"),
        last_time="greatest(row_at, clicked_at)",
    ),
}
