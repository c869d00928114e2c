"""Recording the lists that were sent."""

from datetime import datetime

import polars as pl

from newsrec.sources.forgotten import Forgotten
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.settings import utc_now


def record_sends(
    db: Connection, lists: pl.DataFrame, send: str, sent_at: datetime, experiment: str | None = None
) -> None:
    """Store a batch of whole lists, in place of these readers' rows for the same send and time.

    `lists` has `user_id`, `rank`, `article_id`, `model` and, with an `experiment`, `arm`. Of its other columns,
    `score`, `reason` and `is_fallback` are kept. Forgotten readers are ignored. It runs in the caller's transaction.
    """
    rows = lists.select(
        "user_id", "rank", "article_id", "model", "^(score|reason|is_fallback)$", *(["arm"] if experiment else [])
    )
    rows = rows.filter(~Forgotten(db).among(rows["user_id"]))
    with db.lend(rows.select("user_id").unique()) as readers:
        db.execute(f"delete from sends where send = $1 and sent_at = $2 and user_id in (from {readers})", send, sent_at)
    stamps = {"send": send, "sent_at": sent_at, "made_at": utc_now(), "experiment": experiment}
    db.append("sends", rows.with_columns(pl.lit(value).alias(name) for name, value in stamps.items()))
