"""Keeping each reader's latest list in the table `recommendations`."""

from collections.abc import Iterable
from datetime import datetime

import polars as pl

from newsrec.progress import log
from newsrec.sources.forgotten import Forgotten
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.settings import utc_now


def store_lists(
    db: Connection, parts: Iterable[pl.DataFrame], user_ids: pl.Series, as_of: datetime, data_until: datetime | None
) -> None:
    """Replace these readers' lists, all or none. No list may be split between two parts."""
    times = {"made_at": utc_now(), "as_of": data_until and as_of, "data_until": data_until}
    stamps = {name: pl.lit(time, pl.Datetime) for name, time in times.items()}
    forgotten, empty = Forgotten(db), len(user_ids)
    with db.transaction():
        with db.lend(user_ids.to_frame()) as readers:
            db.execute(f"delete from recommendations where user_id in (from {readers})")
        for made in parts:
            empty -= made["user_id"].n_unique()
            rows = made.filter(~forgotten.among(made["user_id"])).drop("title", "url")
            db.append("recommendations", rows.with_columns(**stamps))
    if data_until:
        log.info("The lists are for %s UTC. The data runs to %s.", as_of, data_until)
    if empty:
        log.info("Note: no story is left for %s reader(s): all were read, withdrawn or filtered out.", f"{empty:,}")
